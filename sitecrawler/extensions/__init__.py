"""What a crawl tells its user: live progress, then a summary or the reason it failed."""
