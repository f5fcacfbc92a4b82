"""Find which words of a text refer to the same thing. docs/python.md lists the public names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corefer.chunking import Chunk
    from corefer.documents.values import Extracted
    from corefer.entities.entity import Entity
    from corefer.entities.merging import MergedEntity, merge_entities
    from corefer.entities.session import ChatTurn, Session
    from corefer.entities.store import EntityStore
    from corefer.errors import CoreferError, InputError, ModelError
    from corefer.formats.records import read_document
    from corefer.linking.constraints import Constraints
    from corefer.linking.decoders import efmp
    from corefer.linking.explain import Explanation
    from corefer.linking.features.registry import feature
    from corefer.linking.sieves import sieve
    from corefer.resolver import Resolver, chunks, load, resolve
    from corefer.result import Cluster, Mention, Quote, Result, SplitAntecedent
    from corefer.rewriting.edits import Edit, Rewrite
    from corefer.standalone.values import Addition, Standalone

__version__ = "0.4.0"
__all__ = [
    "ChatTurn", "Cluster", "Constraints", "CoreferError", "Edit", "Entity", "EntityStore",
    "Explanation", "InputError", "Mention",
    "MergedEntity", "ModelError", "Quote", "Resolver", "Result", "Rewrite", "Session", "SplitAntecedent",
    "efmp", "feature", "load", "merge_entities", "resolve", "sieve",
    "Chunk", "Extracted", "chunks", "read_document",
    "Addition", "Standalone",
]  # fmt: skip
_NAMES_BY_MODULE = {
    "chunking": ("Chunk",),
    "documents.values": ("Extracted",),
    "entities.entity": ("Entity",),
    "entities.merging": ("MergedEntity", "merge_entities"),
    "entities.session": ("ChatTurn", "Session"),
    "entities.store": ("EntityStore",),
    "errors": ("CoreferError", "InputError", "ModelError"),
    "formats.records": ("read_document",),
    "linking.constraints": ("Constraints",),
    "linking.decoders": ("efmp",),
    "linking.explain": ("Explanation",),
    "linking.features.registry": ("feature",),
    "linking.sieves": ("sieve",),
    "resolver": ("Resolver", "chunks", "load", "resolve"),
    "result": ("Cluster", "Mention", "Quote", "Result", "SplitAntecedent"),
    "rewriting.edits": ("Edit", "Rewrite"),
    "standalone.values": ("Addition", "Standalone"),
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `corefer --help` does not wait for numpy."""
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"corefer.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'corefer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
