"""Mentions by rules, over the trees that a corpus brings."""
