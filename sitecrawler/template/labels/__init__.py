"""Finds the texts that are printed as labels, and learns which are start delimiters."""
