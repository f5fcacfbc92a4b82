"""Coreference metrics, and the comparison of a response with a key."""
