"""Rules that decide or drop a pair before the classifier sees it. Importing the package declares the built-in ones."""

from corefer.linking.sieves import contrast, hindi, speech  # noqa: F401
from corefer.linking.sieves.as_printed import AS_PRINTED, forms_of
from corefer.linking.sieves.registry import (
    SIEVES,
    UNDECIDED,
    Distances,
    Sieve,
    first_to_fire,
    has_verdict,
    named_sieves,
    sieve,
)
from corefer.linking.sieves.table1 import TABLE_1

__all__ = [
    "AS_PRINTED",
    "SIEVES",
    "TABLE_1",
    "UNDECIDED",
    "Distances",
    "Sieve",
    "first_to_fire",
    "forms_of",
    "has_verdict",
    "named_sieves",
    "sieve",
]
