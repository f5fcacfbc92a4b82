"""The analyser over an encoder."""
