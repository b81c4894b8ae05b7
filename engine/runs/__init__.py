"""Carrying out a job: its budget, its network, its chores and its progress."""
