import json
import sys
from datetime import datetime

from calibre.ebooks.metadata.book.base import Metadata
from calibre.library import db

library = db("library").new_api
for book in json.load(sys.stdin):
    entry = Metadata(book["title"], [book["author"]])
    entry.tags, entry.publisher = [book["subject"]], book["publisher"]
    entry.timestamp = datetime.fromisoformat(book["added"] + "T12:00+00:00")
    library.create_book_entry(entry)
library.close()
