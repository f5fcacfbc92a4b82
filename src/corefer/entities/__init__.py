"""Entities beyond one text: across the documents of a collection, and across the turns of a chat."""
