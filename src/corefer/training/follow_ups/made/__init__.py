"""Follow-up questions that are made from text with no labels, for the kinds that the human rewrites lack."""
