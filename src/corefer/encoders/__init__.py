"""Frozen encoders: finding their weights, quantising those into a graph, and running it."""
