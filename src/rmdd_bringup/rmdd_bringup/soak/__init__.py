"""A long run of the live graph, measured."""
