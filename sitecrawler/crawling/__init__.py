"""Where a crawl starts, which links it follows, and in what order. Nothing here imports Scrapy."""
