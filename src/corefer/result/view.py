"""From a result to the plain data that the viewer shows."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from corefer.linking.evidence import Linked
from corefer.linking.rivals import rivals
from corefer.mentions.table import Mentions
from corefer.result.describe import Describer
from corefer.result.quotes import quotes_of
from corefer.result.reasons import link_reasons, why_unwritten
from corefer.result.values import Mention
from corefer.rewriting.edits import Edit
from corefer.rewriting.style import Style
from corefer.viewer.view import Candidate, Loose, Mark, Said, Split, View

_CLITIC = re.compile(r"['’]\w+|(?<=['’])\w+")  # a gloss is inserted after all of *she's* or *l'a*


class _Marker:
    def __init__(self, linked: Linked, describer: Describer, unwritten: Mapping[int, str]) -> None:
        self._linked, self._describer, self._unwritten = linked, describer, unwritten
        self._characters = linked.mentions.characters
        self._rivals = rivals(linked)
        self._splits = {split.anaphor: split for split in linked.splits}

    def loose(self, index: int) -> Loose:
        start, end = self._characters[index]
        marked = Loose(start=start, end=end)
        if index in self._rivals:
            marked["runners_up"] = [
                Candidate(span=self._characters[rival.mention], probability=round(rival.probability, 4))
                for rival in self._rivals[index]
            ]
        if index in self._splits:
            marked["split_confidence"] = round(self._splits[index].confidence, 4)
        if index in self._unwritten:
            marked["unwritten"] = self._unwritten[index]
        return marked

    def mark(self, mention: Mention, entity: int) -> Mark:
        marked: Mark = {**self.loose(mention.index), "entity": entity}
        if (pair := int(self._linked.support[mention.index])) >= 0:
            marked["antecedent"] = self._characters[self._linked.evidence.other(pair, mention.index)]
            marked["confidence"] = self._judged_at(mention, pair).confidence
            marked["reasons"] = link_reasons(self._linked, pair)
            marked["technical"] = mention.reason
        return marked

    def _judged_at(self, mention: Mention, pair: int) -> Mention:
        """A link that supports both of its mentions shows one confidence, the later one's."""
        later = int(self._linked.evidence.j[pair])
        return self._describer.mention(later) if self._linked.support[later] == pair else mention


def _untouched_pronouns(m: Mentions, edits: Sequence[Edit]) -> list[int]:
    starts = [edit.start for edit in edits]

    def is_edited(start: int, end: int) -> bool:
        clitic = _CLITIC.match(m.document.text, end)
        before = bisect_right(starts, clitic.end() if clitic else end)
        return before > 0 and edits[before - 1].end > start

    return [index for index, span in enumerate(m.characters) if m.is_pronoun[index] and not is_edited(*span)]


def _said(linked: Linked, describer: Describer) -> Iterator[Said]:
    for quote, mention in quotes_of(linked, describer):
        said = Said(start=quote.start, end=quote.end)
        if quote.speaker:
            said["speaker"] = linked.mentions.characters[mention]
            said["name"], said["confidence"] = quote.speaker.name, quote.confidence
        yield said


def linked_view(linked: Linked, describer: Describer, title: str, options: Mapping[str, Any]) -> View:
    """`options` are those of the rewrite."""
    m, style, names = linked.mentions, Style(**options), describer.names_by_mention
    edits = describer.rewriter.rewrite(style, names).edits
    left = _untouched_pronouns(m, edits)
    causes = (why_unwritten(cause, style.min_confidence) for cause in describer.rewriter.unwritten(left, style, names))
    marker = _Marker(linked, describer, dict(zip(left, causes, strict=True)))
    return View(
        title=title,
        text=m.document.text,
        language=m.language.code,
        entities=[cluster.name for cluster in describer.clusters],
        marks=[
            marker.mark(mention, number) for number, cluster in enumerate(describer.clusters) for mention in cluster
        ],
        unlinked=[marker.loose(index) for index in linked.unlinked if m.is_pronoun[index]],
        split_antecedents=[
            Split(anaphor=m.characters[split.anaphor], antecedents=[m.characters[index] for index in split.antecedents])
            for split in linked.splits
        ],
        quotes=list(_said(linked, describer)),
        rewrite={"edits": [(edit.start, edit.end, edit.replacement) for edit in edits], "options": options},
    )
