"""One document joins the store. Its entities are decoded against the stored ones, which stay whole."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corefer.entities import blocking
from corefer.entities.decoding import Decoded, Decoder, Group, ScoredPair, bridges_of, scored_pairs
from corefer.entities.digest import Digest, LocalEntity, likeness
from corefer.entities.grounds import Ground
from corefer.entities.store.tables import Tables, as_json
from corefer.linking.decoders import Decisions

_REVISION = 0.5  # the likeness of two versions of one text


def add_document(tables: Tables, name: str, digest: Digest) -> None:
    emptied: list[tuple[int, LocalEntity]] = []
    if earlier := tables.document(name):
        number, text = earlier
        if text == as_json(digest.to_json()):
            return
        is_revision = likeness(tables.context(number), digest.context).cosine >= _REVISION
        emptied = [(id, former) for id, former in tables.remove_document(number) if is_revision or _is_telling(former)]
    document = tables.new_document(name, digest)

    pairs = list(scored_pairs(digest, tables))
    decoded, stored_in = _decode(tables, document, digest, pairs)
    labels = decoded.label[: len(digest.entities)]
    for entity, place in _ids_to_keep(emptied, digest.entities).items():
        stored_in[labels[place]].append(entity)
    id_of = {label: _one_id(tables, stored_in[label]) for label in dict.fromkeys(labels)}
    ids = [id_of[label] for label in labels]

    for place, entity in enumerate(ids):
        tables.add_part(document, digest, place, entity)
    for (other, at), place, _, ground in (pairs[link] for link in decoded.links):
        names = tables.entity((other, at)).name, digest.entities[place].name
        tables.add_merge(ids[place], (other, document), names, ground.wording)
    for a, b, confidence in decoded.bridges:
        names = digest.entities[a].name, digest.entities[b].name
        tables.add_merge(ids[a], (document, document), names, Ground.LINKED.wording, confidence)
    # A merge is never undone, so a name that rests on one document's link draws no later document in.
    bridged = {bridge.b for bridge in decoded.bridges}
    tables.add_keys(document, ((key, place) for key, place in blocking.keys(digest) if place not in bridged))
    tables.sum_up()


def _decode(
    tables: Tables, document: int, digest: Digest, pairs: Sequence[ScoredPair]
) -> tuple[Decoded, dict[int, list[int]]]:
    """The digest's entities come first, and the stored ones after them. Also gives the stored ids under each label."""
    count = len(digest.entities)
    partners = [tables.id_at(pair.earlier) for pair in pairs]
    stored = list(dict.fromkeys(partners))
    number_of = {entity: number for number, entity in enumerate(stored, count)}

    def group_of(number: int) -> Group:
        if number >= count:
            return tables.group(stored[number - count])
        return Group.of(digest.entities[number], document, digest.cluster_of(number))

    i = np.array([number_of[entity] for entity in partners], np.int64)
    j = np.array([pair.place for pair in pairs], np.int64)
    decisions = Decisions.of_scores(i, j, np.array([pair.score for pair in pairs]))
    decoded = Decoder(group_of, tables.apart).decode(count + len(stored), decisions, bridges_of(digest, 0))
    stored_in = defaultdict(list)
    for entity, number in number_of.items():
        stored_in[decoded.label[number]].append(entity)
    return decoded, stored_in


def _is_telling(entity: LocalEntity) -> bool:
    """In another text, *Lee* or *the van* may well be another."""
    return any(not name.is_generic and (name.is_full or not name.is_personal) for name in entity.names)


def _ids_to_keep(emptied: Sequence[tuple[int, LocalEntity]], entities: Sequence[LocalEntity]) -> dict[int, int]:
    """An entity that only the document's earlier version mentioned keeps its id, if the new one has it by that name."""
    places = defaultdict(list)
    for place, entity in enumerate(entities):
        places[entity.name, "" if entity.names else entity.type].append(place)
    kept: dict[int, int] = {}
    for number, former in emptied:
        if number not in kept and (waiting := places[former.name, "" if former.names else former.type]):
            kept[number] = waiting.pop(0)
    return kept


def _one_id(tables: Tables, ids: Sequence[int]) -> int:
    """The oldest, to which the others then point."""
    oldest, *others = sorted(ids) or [tables.new_entity()]
    for other in others:
        tables.merge(oldest, other)
    return oldest
