"""What a page offers a crawl that follows links: its terms, its links with their context, and its search forms."""
