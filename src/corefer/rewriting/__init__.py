"""Names for clusters, and the text rewritten with them."""
