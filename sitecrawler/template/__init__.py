"""Learns a site's page types and start delimiters, and applies them."""
