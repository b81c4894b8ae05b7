"""How the tables of a record's own page are kept among its details."""

CHILD_TABLES = "_tables"  # holds JSON: each table by its source. No site's column starts with "_"

ChildTable = list[dict[str, str]]
