"""A summary as plain text for a reader who has never crawled a site, in English or Chinese. No markup is made here."""
