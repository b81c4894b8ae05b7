"""A Scrapy spider written for one Datasette table alone. Usage: URL OUT"""

import os
import sys
from pathlib import Path

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or importing Scrapy may download the list

import scrapy
from scrapy.crawler import CrawlerProcess

SETTINGS = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
    "COOKIES_ENABLED": False,
    "REDIRECT_ENABLED": False,
    "LOG_LEVEL": "WARNING",
}


class Cities(scrapy.Spider):
    name = "cities"

    def parse(self, response):
        # The cursor makes paging serial, so the next page is asked for before this one is read.
        link = response.xpath("//p/a[.='Next page']/@href").get()
        if link and response.urljoin(link).startswith(self.start_urls[0]):
            yield response.follow(link)
        table = response.css("table.rows-and-columns")[0].root
        columns = table.xpath("thead/tr/th/@data-column", smart_strings=False)
        for row in table.iterfind("tbody/tr"):
            yield dict(zip(columns, ("".join(cell.itertext()).strip() for cell in row), strict=True))


if __name__ == "__main__":
    url, out = sys.argv[1:]
    feed = {"format": "jsonlines", "encoding": "utf-8", "overwrite": True}
    process = CrawlerProcess(SETTINGS | {"FEEDS": {Path(out).resolve(): feed}})
    process.crawl(Cities, start_urls=[url])
    process.start()
