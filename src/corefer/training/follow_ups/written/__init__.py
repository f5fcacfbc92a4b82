"""Everyday chats that a language model wrote and labelled, of kinds that the corpora lack."""
