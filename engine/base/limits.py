"""Bounds on what a site can make us hold or wait for, each above real use. docs/responsible-use.md lists them."""

MAX_BODY_BYTES = 64 * 2**20  # after decompression
MAX_ROBOTS_BYTES = 500 * 2**10  # the rest of the file is ignored, as RFC 9309 allows
MAX_HEADER_BYTES = 256 * 2**10
MAX_CERTIFICATE_BYTES = 64 * 2**10
MAX_URL_LENGTH = 65_536
MAX_REDIRECTS = 20

CONNECT_SECONDS = 15.0
MIN_SILENCE_SECONDS = 10.0  # a quick server that says nothing for this long has stalled
MAX_SILENCE_SECONDS = 180.0
MAX_PAGE_SECONDS = 600.0
MAX_DOWNLOAD_SECONDS = 3600.0
MAX_PAUSE_SECONDS = 900.0  # a site that asks for a longer rest ends the run, which can be resumed
