"""What happens to a request on its way out, and to a page on its way in."""
