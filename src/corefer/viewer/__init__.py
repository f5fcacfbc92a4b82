"""The self-contained page that shows results."""
