"""Which mentions are replaced, and by what."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import regex

from corefer.core.checks import checked_span
from corefer.result import Cluster, Mention, Result
from corefer.rewriting.edits import Replacement, Rewrite, apply
from corefer.rewriting.names import apostrophe_of, possessive_of
from corefer.rewriting.style import Style

# Markdown's code and links. Indented code is left out: plain prose is indented as often.
_VERBATIM = regex.compile(
    r"""^[\ \t>]{0,8}(`{3,}+|~{3,}+)[^`\n]*+\n (?:.*+\n)*? (?:[\ \t>]{0,8}\1|.*+\Z)
      | (?<!`)(`{1,2}+) (?:(?!'')[^`\n]|\n(?!\s*\n)){1,500}+ \2
      | \[ [^\[\]]{0,500}+ \] (?: \([^\s()]{0,2000}+[^()\n]{0,200}+\) | \[[^\[\]\n]{0,100}+\] | :\ \S++.*+ )
      | <[A-Za-z/][^<>\n]{0,2000}+>""",
    regex.VERBOSE | regex.MULTILINE,
)


class _Writer:
    def __init__(self, result: Result) -> None:
        self.text = result.text
        self._apostrophe = apostrophe_of(result.text)
        self._verbatim = [match.span() for match in _VERBATIM.finditer(result.text)]
        self.clusters = [cluster for cluster in (*result.clusters, *result._lone_speakers) if cluster._named]

    def _is_verbatim(self, start: int, end: int) -> bool:
        before = bisect_left(self._verbatim, (end,))
        return before > 0 and self._verbatim[before - 1][1] > start

    def may_change(self, mention: Mention, cluster: Cluster, style: Style) -> bool:
        usage, main = mention._usage, cluster.main._usage.core
        if not usage.replaceable or mention.confidence < style.min_confidence or self._is_verbatim(*usage.core):
            return False
        if mention.kind == "pronoun":
            inside_own_name = cluster.main.kind != "pronoun" and main[0] <= mention.start < main[1]
            return not inside_own_name and (mention.person == 3 or style.first_and_second_person)
        return (
            style.noun_phrases
            and mention.kind != "event"
            and cluster.main.kind == "name"
            and not self.names(mention, cluster)
        )

    def names(self, mention: Mention, cluster: Cluster) -> bool:
        """The mention tells the reader as much as the cluster's name would."""
        if mention.kind in ("pronoun", "event"):
            return False
        name = cluster.name.casefold().removeprefix("the ")
        return cluster.main.kind != "name" or name in " ".join(mention.text.casefold().split())

    def replacements(self, mention: Mention, cluster: Cluster, gloss: bool) -> list[tuple[int, int, str]]:
        usage, name = mention._usage, cluster.name
        start, end = usage.core
        plural = cluster.main.number == "plural"
        if usage.possessive:
            name = possessive_of(name, plural, self._apostrophe)
        if gloss:
            clitics = [change.end for change in usage.changes if change.start == end]
            at = max([mention.end, *clitics])
            return [(at, at, f" [{name}]")]
        if usage.opens_sentence and self.text[start].isupper() and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        # A team or a firm may be "they", but its name takes a singular verb.
        verbs = [(c.start, c.end, c.plural if plural and not mention.gender else c.singular) for c in usage.changes]
        return [(start, end, f"{name} {usage.marker}" if usage.marker else name), *verbs]


def rewrite(result: Result, style: Style) -> Rewrite:
    writer, replacements = _Writer(result), []
    for cluster in writer.clusters:
        named_in = -1
        for mention in cluster:
            sentence = mention._usage.sentence
            if style.once_per_sentence and sentence == named_in:
                continue
            if not mention._usage.quoted and writer.may_change(mention, cluster, style):
                replacements += writer.replacements(mention, cluster, style.gloss)
                named_in = sentence
            elif mention.kind != "pronoun":
                named_in = sentence
    return apply(result.text, [Replacement(*r) for r in replacements], 0, len(result.text))


def self_contained(result: Result, offsets: Iterable[Sequence[int]], gloss: bool, min_confidence: float) -> list[str]:
    """Words that someone spoke, quoted or in the first or second person, are glossed and not replaced."""
    writer = _Writer(result)
    style = Style(noun_phrases=True, first_and_second_person=True, min_confidence=min_confidence)
    mentions = sorted(((m, cluster) for cluster in writer.clusters for m in cluster), key=lambda item: item[0].start)
    starts = [mention.start for mention, _ in mentions]
    chunks = []
    for span in offsets:
        start, end = checked_span(span, len(result.text), "chunk")
        known, replacements = set(), []
        for mention, cluster in mentions[bisect_left(starts, start) : bisect_right(starts, end)]:
            if id(cluster) in known or mention.end > end:
                continue
            introduced_here = cluster.main.kind != "pronoun" and start <= cluster.main.start and cluster.main.end <= end
            if introduced_here or writer.names(mention, cluster):
                known.add(id(cluster))
            elif writer.may_change(mention, cluster, style):
                spoken = mention._usage.quoted or mention.person < 3
                replacements += writer.replacements(mention, cluster, gloss or spoken)
                known.add(id(cluster))
        chunks.append(apply(result.text, [Replacement(*r) for r in replacements], start, end).text)
    return chunks
