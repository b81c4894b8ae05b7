"""Scrapy's breadth-first crawl of a site on loopback. Prints the address of each page, in the order fetched.

Run by discover.py with a Python that has Scrapy: python discover_scrapy.py URL PAGES
"""

import os
import sys

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or it would be downloaded

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

START, PAGES = sys.argv[1], int(sys.argv[2])
SITE = "/".join(START.split("/")[:3]) + "/"
SETTINGS = {
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "CONCURRENT_REQUESTS": 1,
    "CLOSESPIDER_PAGECOUNT": PAGES,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}


class Breadth(Spider):
    name = "breadth"
    allowed_domains = ("127.0.0.1",)
    links = LinkExtractor()

    async def start(self):
        yield Request(START)

    def parse(self, response):
        print(response.url.partition("#")[0])
        for link in self.links.extract_links(response) if isinstance(response, HtmlResponse) else ():
            if link.url.startswith(SITE):
                yield Request(link.url)


if __name__ == "__main__":
    if not SITE.startswith("http://127.0.0.1:"):
        sys.exit("only a site on 127.0.0.1 is crawled")
    process = CrawlerProcess(SETTINGS)
    process.crawl(Breadth)
    process.start()
