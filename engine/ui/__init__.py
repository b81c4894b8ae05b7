"""The whole job in a web page on loopback. It decides nothing about a crawl: it words jobs, and shows stores."""
