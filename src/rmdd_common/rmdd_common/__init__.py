"""Value types, parameters, model loading, metrics and the node base."""

__version__ = "0.1.0"
