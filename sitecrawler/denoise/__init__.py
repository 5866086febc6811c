"""Tells a page's content from its noise."""
