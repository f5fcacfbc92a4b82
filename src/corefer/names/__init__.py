"""Proper names: their parts, their variants, and whether two of them agree. Words alone suffice for all three."""

from corefer.names.comparison import CONFLICTS, Match, Verdict, compare
from corefer.names.parts import Name, read_name

__all__ = ["CONFLICTS", "Match", "Name", "Verdict", "compare", "read_name"]
