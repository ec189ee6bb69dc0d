"""Judges a change between two `.proto` files, with Python's Protobuf as the reference."""
