"""Adapters for other libraries. Each imports its library, which is an extra."""
