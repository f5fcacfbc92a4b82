"""Proper names: their parts, their variants, and whether two of them agree. Words alone suffice for all three."""

from corefer.names.comparison import AGREEMENTS, CONFLICTS, Match, Verdict, compare, is_within
from corefer.names.parts import Name, read_name

__all__ = ["AGREEMENTS", "CONFLICTS", "Match", "Name", "Verdict", "compare", "is_within", "read_name"]
