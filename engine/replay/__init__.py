"""Pages from a capture or a HAR file in place of the network's."""
