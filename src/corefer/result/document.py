"""From chains to the document that writers and scorers take."""

from dataclasses import replace

from corefer.core.document import Document, Marked
from corefer.linking.evidence import Linked


def marked_document(document: Document, linked: Linked, *, singletons: bool, split_antecedents: bool) -> Document:
    """A split antecedent joins clusters, so each of its mentions is in one, if need be alone."""
    mentions = linked.mentions
    splits = linked.splits if split_antecedents else []
    in_splits = {index for split in splits for index in (split.anaphor, *split.antecedents)}
    alone = [[index] for index in linked.unlinked if singletons or index in in_splits]
    chains = sorted(linked.chains + alone)
    cluster_of = {index: number for number, chain in enumerate(chains) for index in chain}

    def marked(chain: list[int]) -> list[Marked]:
        entity_type = mentions.class_of_chain(chain).label
        attributes = (("etype", entity_type),) if entity_type else ()
        rows = zip(
            mentions.start[chain].tolist(), mentions.end[chain].tolist(), mentions.root[chain].tolist(), strict=True
        )
        return [Marked(start, end, head=root, attributes=attributes) for start, end, root in rows]

    parts = {cluster_of[split.anaphor]: [cluster_of[index] for index in split.antecedents] for split in splits}
    clusters = list(map(marked, chains))
    return replace(document.with_clusters(clusters), split_antecedents=parts)
