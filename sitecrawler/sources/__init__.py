"""What a path given as `url` holds: saved pages, a zip archive, WARC files or a list of addresses."""
