"""Words, sentences, turns and quotations: what can be read off a text with no model."""
