"""Texts with written trees and chains, so that no model takes part in a test of rewriting.

A word is `form/TAG/relation+offset`, where the offset leads to its parent; a root has no relation, and a mark is bare.
{…} and <…> each enclose the mentions of one entity, and […] an unlinked one. `~` joins a word to the one before.
"""

import re

import numpy as np

from corefer.analysis.base import Analysis
from corefer.core.document import Document
from corefer.languages.language import language_for, load_language
from corefer.mentions.table import find_mentions
from corefer.rewriting.chunks import ChunkWriter
from corefer.rewriting.naming import Namer
from corefer.rewriting.rewriter import Rewriter
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.text.heads import head_in_tree

WORD = re.compile(r"([{<\[]*)(~?)([^/{}<>\]]+)(?:/([A-Z$]+))?(?:/([a-z:]+)([+-]\d+))?([}>\]]*)")
TAGS = {
    "NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET",
    "IN": "ADP", "CC": "CCONJ", "CD": "NUM", "POS": "PART", "UH": "INTJ", "WP": "PRON", "": "PUNCT",
}  # fmt: skip
CLOSERS = {"}": "{", ">": "<", "]": "["}


class Written:
    """`classes` are those of {…} and <…>. `sure` maps a source's text to the confidence in it, which is else 1."""

    def __init__(self, tree, *, language="en", classes=("person", "person"), sure=None, groups=(), **columns):
        document, marked = _parse(tree, columns)
        spans = np.array([(*span, head_in_tree(document, *span)) for span in marked], np.int64).reshape(-1, 3)
        types = [classes[entity == "<"] for entity in marked.values()]
        m = find_mentions(Analysis(document, spans, types), _language(language))
        entities = [marked[span] for span in zip(m.start.tolist(), m.end.tolist(), strict=True)]
        chains = [[index for index, own in enumerate(entities) if own == entity] for entity in "{<"]

        def identity(mentions, sources):
            return np.array([(sure or {}).get(m.text[source], 1.0) for source in sources])

        self.text = document.text
        self.rewriter = Rewriter(Namer(m, [chain for chain in chains if len(chain) > 1], identity, groups))

    def rewritten(self, **style):
        return self.rewriter.rewrite(Style(**style)).text

    def sentences(self, **options):
        """Each sentence as a chunk."""
        style = Style.for_chunks(**{"gloss": False, "min_confidence": MIN_CONFIDENCE, "pronouns_only": False} | options)
        spans = [match.span() for match in re.finditer(r"\S.*?(?<!Mr)(?<!Dr)\.(?= |$)", self.text)]
        return list(map(ChunkWriter(self.rewriter, style), spans))


def _language(name):
    return load_language(name) if name.endswith(".toml") else language_for(name)


def _parse(tree, columns):
    words, fine_tags, tags, heads, relations, offsets, starts = [], [], [], [], [], [], [0]
    text, opened, marked = "", [], {}
    for word, token in enumerate(tree.split()):
        openers, joined, form, tag, relation, offset, closers = WORD.fullmatch(token).groups("")
        tight = joined or form[0] in ".,?'’)" or form == "n't" or text[-1:] in ("", "(") or text[-2:] in ("u'", "l'")
        text += " " * (not tight) + form
        offsets.append((len(text) - len(form), len(text)))
        words.append(form)
        fine_tags.append(tag or form)
        coarse = next(TAGS[prefix] for prefix in TAGS if tag.startswith(prefix))
        tags.append("AUX" if relation in ("aux", "cop") else coarse)
        heads.append(word + int(offset) if offset else -1 if tag else word - 1 if word > starts[-1] else word + 1)
        relations.append(relation or ("root" if tag else "punct"))
        opened += [(bracket, word) for bracket in openers]
        for closer in closers:
            bracket, start = opened.pop()
            assert bracket == CLOSERS[closer]
            marked[start, word + 1] = bracket
        if form in (".", "?"):
            starts.append(word + 1)
    if speaker := columns.pop("speaker", None):
        columns["speakers"] = [speaker] * len(words)
    known = {"tags": tags, "fine_tags": fine_tags, "heads": heads, "relations": relations}
    starts = [start for start in starts if start < len(words)]
    return Document(words, sentence_starts=starts, text=text, offsets=offsets, **known, **columns), marked
