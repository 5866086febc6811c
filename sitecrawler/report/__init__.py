"""One self-contained HTML page about a crawled or swept site."""
