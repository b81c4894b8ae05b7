"""Captures of a crawl: our own WARC files with their query log, and HAR files from a browser."""

from .har import read_har
from .reader import Entry, read_capture
from .recorder import Recorder

__all__ = ["Entry", "Recorder", "read_capture", "read_har"]
