"""The totals as scorer.pl 8.01 prints them, for scripts that parse that."""

import re
from collections.abc import Sequence

import numpy as np

from corefer.core.document import Document
from corefer.scoring.metrics import ROWS, ratios, scores

PERL_METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc")
_RULE = "-" * 74


def _percent(share: float) -> str:
    return f"{int(share * 10000) / 100:.15g}%"


def _line(label: str, counts: np.ndarray, f1: float) -> str:
    recall, precision, _ = ratios(counts)
    a, b, c, d = (f"{value:.15g}" for value in counts)
    parts = (f"Recall: ({a} / {b}) {_percent(recall)}", f"Precision: ({c} / {d}) {_percent(precision)}")
    return f"{label}: {parts[0]}\t{parts[1]}\tF1: {_percent(f1)}\n{_RULE}\n"


def _block(counts: np.ndarray, metric: str) -> str:
    def row(label: str, name: str) -> str:
        return _line(label, counts[ROWS.index(name)], ratios(counts[ROWS.index(name)])[2])

    text = "\n====== TOTALS =======\n" + row("Identification of Mentions", "mentions")
    if metric != "blanc":
        return text + row("Coreference", metric)
    recall, precision, f1 = (value / 100 for value in scores(counts)["blanc"])
    text += "\nCoreference:\n" + row("Coreference links", "links") + row("Non-coreference links", "non_links")
    return text + _line("BLANC", np.array([recall, 1, precision, 1]), f1)


def perl_report(counts: np.ndarray, metric: str) -> str:
    """`counts` is summed over the documents; `metric` is one of `PERL_METRICS`, or "all"."""
    blocks = (
        [f"\nMETRIC {name}:\n{_block(counts, name)}" for name in PERL_METRICS]
        if metric == "all"
        else [_block(counts, metric)]
    )
    return "version: 8.01 corefer\n" + "".join(blocks)


def only_document(documents: Sequence[Document], wanted: str) -> list[Document]:
    """`wanted` is a name as corefer gives it, or as scorer.pl takes it: "(NAME); part 000"."""
    header = re.fullmatch(r"\((.*)\);?(?:\s*part\s+(\d+))?", wanted.strip())
    name = header[1] + (f"_{int(header[2])}" if header[2] else "") if header else wanted
    return [document for document in documents if document.name in (wanted, name)]
