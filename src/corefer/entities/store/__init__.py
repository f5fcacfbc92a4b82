"""Entities with lasting ids, in an SQLite file."""

from corefer.entities.store.store import EntityStore

__all__ = ["EntityStore"]
