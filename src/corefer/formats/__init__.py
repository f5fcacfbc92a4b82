"""Readers and writers of corpora and records."""
