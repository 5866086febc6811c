"""The site spider, and the loader that makes one for each site of sites.toml."""
