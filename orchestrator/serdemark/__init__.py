"""A cross-language serialization benchmark."""

__version__ = "0.1.0"
