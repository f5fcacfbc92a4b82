"""Find which words of a text refer to the same thing. docs/python.md lists the public names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corefer.errors import CoreferError, InputError, ModelError
    from corefer.linking.constraints import Constraints
    from corefer.linking.decoders import efmp
    from corefer.linking.explain import Explanation
    from corefer.linking.features.registry import feature
    from corefer.linking.sieves import sieve
    from corefer.resolver import Resolver, load, resolve
    from corefer.result import Cluster, Mention, Result, SplitAntecedent
    from corefer.rewriting.edits import Edit, Rewrite

__version__ = "0.1.0"
__all__ = [
    "Cluster", "Constraints", "CoreferError", "Edit", "Explanation", "InputError", "Mention", "ModelError",
    "Resolver", "Result", "Rewrite", "SplitAntecedent", "efmp", "feature", "load", "resolve", "sieve",
]  # fmt: skip
_MODULES = (
    "errors",
    "linking.decoders",
    "linking.sieves",
    "result",
    "linking.constraints",
    "rewriting.edits",
    "linking.explain",
    "resolver",
    "linking.features.registry",
)


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `corefer --help` does not wait for numpy."""
    if name in __all__:
        for module in _MODULES:
            if name in (found := vars(importlib.import_module(f"corefer.{module}"))):
                globals()[name] = found[name]
                return found[name]
    raise AttributeError(f"module 'corefer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
