"""A function for each address. Each runs in a thread, and so may read a store at its leisure."""
