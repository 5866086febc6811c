"""Learns, names and reads the facts that a page prints with no label."""
