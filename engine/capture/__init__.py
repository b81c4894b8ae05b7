"""Captures of a crawl: our own WARC files with their query log, and HAR files from a browser."""

from .har import read_har
from .reader import LogEntry, read_capture
from .recorder import Recorder

__all__ = ["LogEntry", "Recorder", "read_capture", "read_har"]
