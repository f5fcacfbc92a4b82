"""Which quotations are speech, and what the words around them say of who speaks to whom."""
