"""Carrying out a job: its budget, its network, its tasks and its progress."""
