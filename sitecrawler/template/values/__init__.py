"""Reads the value that each delimiter announces, and tries delimiters by their values."""
