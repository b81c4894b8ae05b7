"""The ways of choosing a next request, which compete by the new records expected of it."""
