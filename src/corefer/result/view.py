"""From a result to the plain data that the viewer shows."""

from collections.abc import Sequence

from corefer.linking.evidence import Linked
from corefer.linking.grounds import grounds, rivals
from corefer.result.values import Cluster, Mention
from corefer.viewer.view import Candidate, Loose, Mark, Split, View


class _Marker:
    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._characters = linked.mentions.characters
        self._rivals = rivals(linked)

    def loose(self, index: int) -> Loose:
        start, end = self._characters[index]
        marked = Loose(start=start, end=end)
        if index in self._rivals:
            marked["runners_up"] = [
                Candidate(span=self._characters[rival.mention], probability=round(rival.probability, 4))
                for rival in self._rivals[index]
            ]
        return marked

    def mark(self, mention: Mention, entity: int, *, first: bool) -> Mark:
        marked: Mark = {**self.loose(mention.index), "entity": entity}
        pair = int(self._linked.support[mention.index])
        if pair >= 0 and not first:
            marked["antecedent"] = self._characters[self._linked.evidence.other(pair, mention.index)]
            marked["confidence"] = mention.confidence
            marked["reasons"] = grounds(self._linked, pair)
            marked["technical"] = mention.reason
        return marked


def linked_view(linked: Linked, clusters: Sequence[Cluster], title: str) -> View:
    m, marker = linked.mentions, _Marker(linked)
    marks = [
        marker.mark(mention, number, first=place == 0)
        for number, cluster in enumerate(clusters)
        for place, mention in enumerate(cluster)
    ]
    split_anaphors = {split.anaphor for split in linked.splits}
    unlinked = [index for index in linked.unlinked if m.is_pronoun[index] and index not in split_anaphors]
    return View(
        title=title,
        text=m.document.text,
        language=m.language.code,
        entities=[cluster.name for cluster in clusters],
        marks=marks,
        unlinked=list(map(marker.loose, unlinked)),
        split_antecedents=[
            Split(anaphor=m.characters[split.anaphor], antecedents=[m.characters[index] for index in split.antecedents])
            for split in linked.splits
        ],
    )
