"""For scripts written against fastcoref 2.1: `from corefer.fastcoref import FCoref`."""

from corefer.fastcoref.modeling import CorefResult, FCoref, LingMessCoref

__all__ = ["CorefResult", "FCoref", "LingMessCoref"]
