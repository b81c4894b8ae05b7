"""Alembic's scripts. Revisions are numbered, so that a newer store can be told from an older one."""
