"""Where a crawl may go."""
