"""From a result to its digest. Each entity there goes by one name, so that a wrong link cannot spread."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from sys import intern

import numpy as np

from corefer.core.document import Document, Ints
from corefer.entities.descriptions import descriptions, is_headline
from corefer.entities.digest import Digest, LocalEntity, commonest
from corefer.entities.joining import join_by_name, with_descriptions
from corefer.linking.cast import characters_of
from corefer.linking.evidence import CANNOT_LINK
from corefer.mentions.table import Mentions
from corefer.names import Match, Name, compare, read_name
from corefer.names.finding import NO_NAME, NameFinder
from corefer.names.parts import ORGANIZATION, PERSON, PLACE, adjectives_of, without_epithets
from corefer.names.variants import usual_names
from corefer.result import Cluster, Mention, Result

_CONTEXT_WORDS = 60
_NESTING = 3  # how many mentions before one may hold it
_WEIGHT_OF_TAG = {"PROPN": 2.0, "NOUN": 1.0}
_CAPITALISED_IN_TITLES = 5  # letters; a title leaves shorter words in lower case
_NUMBERED = (PERSON, ORGANIZATION, PLACE, "object")  # types; many an act has a Section 4
_DISCLAIMER_REACH = 4  # words after a name, in which *no relation* may stand


def digest_of(result: Result) -> Digest:
    """Singletons are kept: a name that each of two documents mentions once is mentioned twice."""
    reader, mentions = _Reader(result), result.linked.mentions
    pieces: list[LocalEntity] = []
    piece_of = np.full(len(mentions), -1)
    for cluster in (part for whole in result.entities(singletons=True) for part in reader.without_stray(whole)):
        main = len(pieces)
        for part, piece in reader.pieces(cluster):
            piece_of[[mention.index for mention in part]] = len(pieces)
            pieces.append(piece if piece.linked_to is None else piece._replace(linked_to=main))

    barred = _barred(result, piece_of, len(pieces))
    described = [(piece_of[a], piece_of[b]) for a, b in descriptions(result.linked)]
    groups = with_descriptions(join_by_name(pieces, barred), pieces, described, barred)
    groups.sort(key=lambda group: min(pieces[piece].mentions[0][0] for piece in group))
    place_of = {piece: place for place, group in enumerate(groups) for piece in group}
    entities = [_whole([pieces[piece] for piece in group], place_of).read(mentions.language) for group in groups]
    return Digest(entities, _context(mentions.document), result.language)


def _barred(result: Result, piece_of: Ints, count: int) -> list[set[int]]:
    """For each piece, those that the caller keeps apart from it, or whose names a sieve does."""
    evidence, is_name = result.linked.evidence, result.linked.mentions.is_name
    apart = (evidence.fired == CANNOT_LINK) | (evidence.ruled_out & is_name[evidence.i] & is_name[evidence.j])
    barred: list[set[int]] = [set() for _ in range(count)]
    for a, b in zip(piece_of[evidence.i[apart]].tolist(), piece_of[evidence.j[apart]].tolist(), strict=True):
        if min(a, b) >= 0:
            barred[a].add(b)
            barred[b].add(a)
    return barred


def _whole(pieces: Sequence[LocalEntity], place_of: Mapping[int, int]) -> LocalEntity:
    """It stays linked to another entity only if the model nowhere has it as one of its own."""
    surest = max(pieces, key=lambda piece: (piece.linked_to is None, piece.confidence))
    mentions = [mention for piece in pieces for mention in piece.mentions]
    return pieces[0]._replace(
        type=commonest(piece.type for piece in pieces for _ in piece.mentions),
        gender=commonest(piece.gender for piece in pieces for _ in piece.mentions),
        aliases=tuple(dict.fromkeys(alias for piece in pieces for alias in piece.aliases)),
        spellings=tuple(dict.fromkeys(spelling for piece in pieces for spelling in piece.spellings)),
        nouns=tuple(dict.fromkeys(noun for piece in pieces for noun in piece.nouns)),
        mentions=tuple(sorted(mentions, key=lambda mention: (mention[0], -mention[1]))),
        linked_to=None if surest.linked_to is None else place_of[surest.linked_to],
        confidence=surest.confidence,
    )


class _Reader:
    def __init__(self, result: Result) -> None:
        self._result, self._m = result, result.linked.mentions
        self._identity, self._aliased = result.identity, result.alias_names
        self._adjectives = adjectives_of(self._m.document)
        self._character = characters_of(result.linked.evidence, len(self._m))
        self._finder = NameFinder(self._m.document, self._m.language)

    def without_stray(self, cluster: Cluster) -> list[Cluster]:
        """A model takes the *player's* of a headline's *player's mother* for the mother."""
        m, (first, *rest) = self._m, cluster.mentions
        row = first.index
        is_owner = first.kind == "nominal" and m.possessive[row] and m.sentence[row] == 0 and is_headline(m.document)
        is_stray = is_owner and first != cluster.main and all(m.head_form[k.index] != m.head_form[row] for k in rest)
        if not is_stray or self._cuts_given_link({mention: mention == first for mention in cluster}):
            return [cluster]
        return [Cluster(first.text, (first,), first, first.semantic_class, ()), replace(cluster, mentions=tuple(rest))]

    def pieces(self, cluster: Cluster) -> Iterator[tuple[Cluster, LocalEntity]]:
        """One for each set of names that go together, the cluster's own first. `linked_to` counts from that."""
        if cluster.name in self._aliased:
            yield cluster, self._entity(cluster)
            return
        cluster = self._plainly_named(cluster)
        families = self._families(cluster)
        if len(families) < 2:
            yield cluster, self._entity(cluster)
            return
        confidences = self._confidences(cluster.mentions, [family[0] for family in families])
        home = dict(zip(cluster.mentions, confidences.argmax(1).tolist(), strict=True))
        home |= {mention: number for number, family in enumerate(families) for mention in family}
        if self._cuts_given_link(home):
            yield cluster, self._entity(cluster)
            return
        with_main = dict(zip(cluster.mentions, confidences[:, 0].tolist(), strict=True))
        for number, family in enumerate(families):
            mentions = tuple(mention for mention in cluster if home[mention] == number)
            aliases = tuple(dict.fromkeys(filter(None, map(self._proper_name, mentions))))
            name = self._proper_name(family[0]) if number or cluster.main not in family else cluster.name
            entity_type = commonest(mention.semantic_class for mention in family) or cluster.type
            part = Cluster(name, mentions, family[0], entity_type, aliases)
            entity = self._entity(part)
            if number and not (entity.is_namesake or self._is_region(part) or self._is_region(cluster)):
                entity = entity._replace(linked_to=0, confidence=round(max(with_main[m] for m in family), 4))
            yield part, entity

    def _plainly_named(self, cluster: Cluster) -> Cluster:
        own = {self._result.proper_name(mention) for mention in cluster}
        given = (alias for alias in cluster.aliases if alias not in own)
        aliases = tuple(dict.fromkeys(filter(None, [*given, *map(self._proper_name, cluster)])))
        is_mains = cluster.name == self._result.proper_name(cluster.main)
        name = self._proper_name(cluster.main) if is_mains else cluster.name
        if not name or (aliases and not cluster.aliases):
            name = aliases[0] if aliases else cluster.main.text
        if cluster.type == PERSON and name in aliases:  # *Tom Lee*, not *leader Lee*
            name = max((name, *aliases), key=self._is_full)
        return replace(cluster, name=name, aliases=aliases)

    def _usual_name(self, cluster: Cluster) -> str:
        """A piece of a cluster may have lost the cluster's name, or the mentions that made it usual."""
        names = list(filter(None, map(self._proper_name, cluster))) if cluster.type == PERSON else []
        usual = usual_names(names) if cluster.name in names else []
        return max(usual, key=lambda name: (not name.isupper(), self._is_full(name)), default=cluster.name)

    def _is_full(self, name: str) -> bool:
        read = read_name(name, self._m.language, PERSON)
        return read.is_full and not read.is_generic

    def _is_region(self, cluster: Cluster) -> bool:
        """A model often links *the Northeast* to the country that it lies in."""
        compass_words = self._m.language.words.compass_words
        return cluster.type == PLACE and not compass_words.isdisjoint(cluster.name.lower().split())

    def _proper_name(self, mention: Mention) -> str:
        name = self._result.proper_name(mention) or self._found_name(mention)
        if name and self._is_one_of_several(mention):
            return ""
        if name and self._m.is_person[mention.index]:
            return without_epithets(name, self._m.language, self._adjectives)
        return self._with_region(name, mention)

    def _is_one_of_several(self, mention: Mention) -> bool:
        """A name stands beside a plural by chance, as in *one of the sailors, Ann Lee*."""
        m = self._m
        if not (mention.kind == "nominal" and m.is_plural[mention.index] and m.is_person[mention.index]):
            return False
        following = np.flatnonzero(m.start == mention.words[1] + 1)[:1]
        return bool((m.is_name[following] & m.is_singular[following]).any())

    def _found_name(self, mention: Mention) -> str:
        """One that is of no use for rewriting: in *19-year-old Ann Lee*, or with a number for its head."""
        m, row = self._m, mention.index
        if m.proper_name[row] == NO_NAME or m.coordination[row] or mention.semantic_class not in _NUMBERED:
            return ""
        tags, head, name = m.document.tags, int(m.head[row]), m.proper_names[m.proper_name[row]]
        is_numbered = tags[head] == "NUM" and head > m.start[row] and tags[head - 1] == "PROPN"
        is_full = m.is_name[row] and m.is_person[row] and m.is_singular[row] and name.has_surname
        if not (is_numbered or is_full):
            return ""
        words = self._finder.spelling(*mention.words, head).split()
        as_written = re.search(r"\s*".join(map(re.escape, words)), mention.text)
        return " ".join(as_written[0].split() if as_written else words)

    def _with_region(self, name: str, mention: Mention) -> str:
        """*Eastern Texas* is not Texas."""
        document, (start, end) = self._m.document, mention.words
        if name and mention.semantic_class == PLACE:
            for word in range(start, end - 1):
                opens_name = name.startswith(document.words[word + 1])
                if opens_name and document.words[word] in self._m.language.words.compass_words:
                    return f"{document.words[word]} {name}"
        return name

    def _cuts_given_link(self, home: Mapping[Mention, int]) -> bool:
        homes = {(self._identity.given_chain[mention.index], number) for mention, number in home.items()}
        return len(homes) > len({given for given, _ in homes})

    def _families(self, cluster: Cluster) -> list[list[Mention]]:
        """The mentions with a name of their own, in groups that each begin with their best."""
        spelled = {mention: self._proper_name(mention) for mention in cluster if mention.kind != "pronoun"}
        read = {
            mention: read_name(self._spelling(mention), self._m.language) for mention in spelled if spelled[mention]
        }
        names = {mention: name for mention, name in read.items() if not name.is_generic}
        namesake = next((mention.start for mention in names if self._is_namesake(mention)), math.inf)
        families: list[dict[Name, list[Mention]]] = []
        later: list[Mention] = []
        of_character: dict[int, dict[Name, list[Mention]]] = {}
        for mention in sorted(names, key=lambda mention: (mention != cluster.main, -len(names[mention].words))):
            if mention.start >= namesake:
                later.append(mention)
                continue
            fitting = (family for family in families if _goes_with(names[mention], [*family], cluster.type))
            family = of_character.get(self._character[mention.index]) or next(fitting, None)
            if family is None:
                families.append(family := {})
            of_character[self._character[mention.index]] = family
            family.setdefault(names[mention], []).append(mention)
        found = [[mention for mentions in family.values() for mention in mentions] for family in families]
        return [*found, later] if later else found

    def _confidences(self, mentions: Sequence[Mention], sources: Sequence[Mention]) -> np.ndarray:
        """Mentions × sources."""
        i, j = np.array([(mention.index, source.index) for mention in mentions for source in sources]).T
        confidences = np.ones(len(i))
        confidences[i != j] = self._identity(i[i != j], j[i != j])
        return confidences.reshape(len(mentions), len(sources))

    def _entity(self, cluster: Cluster) -> LocalEntity:
        m = self._m
        entity = LocalEntity(
            name=cluster.name if cluster.name in self._aliased else self._usual_name(cluster),
            type=cluster.type,
            gender=commonest(mention.gender for mention in cluster),
            aliases=self._own_aliases(cluster),
            spellings=(),
            nouns=(),
            mentions=tuple((mention.start, mention.end, intern(mention.text)) for mention in cluster),
            is_aliased=cluster.name in self._aliased,
            is_namesake=any(map(self._is_namesake, cluster)),
        )
        if _is_inside_name(cluster, m):
            return entity if entity.is_aliased else entity._replace(aliases=())
        heads = (_noun(m, mention.index) for mention in cluster if mention.kind in ("name", "nominal"))
        nouns = tuple(dict.fromkeys(map(intern, heads)))
        return entity._replace(spellings=self._telling_spellings(cluster), nouns=nouns).read(m.language)

    def _own_aliases(self, cluster: Cluster) -> tuple[str, ...]:
        """*The President* is no alias of someone who has a name, but *King* is one of *Martin King*."""
        names = {alias: read_name(alias, self._m.language, cluster.type) for alias in cluster.aliases}
        own_words = {word for name in names.values() if not name.is_generic for word in name.words}
        roles = {alias for alias, name in names.items() if name.is_generic and not own_words.issuperset(name.words)}
        return tuple(alias for alias in cluster.aliases if alias == cluster.name or alias not in roles)

    def _telling_spellings(self, cluster: Cluster) -> tuple[str, ...]:
        if cluster.type == "time":  # there is a Thursday in every week
            return ()
        proper = [mention for mention in cluster if mention.kind == "name"]
        spellings = filter(None, [*cluster.aliases, *map(self._spelling, proper)])
        names = {spelling: read_name(spelling, self._m.language, cluster.type) for spelling in spellings}
        names = {spelling: name for spelling, name in names.items() if not self._is_couple(spelling, name)}
        if proper and all(_is_in_title_case(self._m.document, mention) for mention in proper):
            names = {spelling: name for spelling, name in names.items() if name.is_full or name.is_acronym}
        return tuple(spelling for spelling, name in names.items() if not name.is_generic) or tuple(names)

    def _is_couple(self, spelling: str, name: Name) -> bool:
        """*Mr. and Mrs. Tom Lee* is read as a name of Tom's."""
        has_conjunction = not self._m.language.words.conjunctions.isdisjoint(spelling.split())
        return has_conjunction and len(name.titles) > 1 and not name.is_list

    def _spelling(self, mention: Mention) -> str:
        """Its name, with the nickname or the *Jr.* that a name for rewriting leaves out."""
        number = self._m.proper_name[mention.index]
        name = self._m.proper_names[number] if number != NO_NAME else None
        if name is None or not (name.nickname or name.suffix) or not name.words:
            return self._proper_name(mention)
        first, *rest = map(str.title, name.words)
        return " ".join(
            filter(None, [first, name.nickname and f'"{name.nickname.title()}"', *rest, name.suffix.title()])
        )

    def _is_namesake(self, mention: Mention) -> bool:
        """*A different Zhang Min*, or *Zhang Min (no relation)*."""
        m, row = self._m, mention.index
        if mention.kind != "name" or m.possessive[row] or m.relation[row] == "compound" or not m.is_singular[row]:
            return False
        document, lists, first = m.document, m.language.words, int(m.head[row])
        while first and document.words[first - 1][:1].isupper() and document.lower[first - 1] not in lists.otherness:
            first -= 1
        following = "-".join(document.lower[m.head[row] + 1 : m.head[row] + 1 + _DISCLAIMER_REACH])
        is_disclaimed = any(phrase in following for phrase in lists.disclaimers)
        return bool(m.is_person[row]) and (
            is_disclaimed or (first > 0 and document.lower[first - 1] in lists.otherness)
        )


def _noun(m: Mentions, row: int) -> str:
    """Its head, with any number before it: *five people* are not *two people*."""
    document, head = m.document, int(m.head[row])
    numbers = [document.lower[word] for word in range(m.start[row], head) if document.tags[word] == "NUM"]
    return " ".join([*numbers, document.lower[head]])


def _goes_with(name: Name, others: Sequence[Name], entity_type: str) -> bool:
    """A place whose name ends in another's is mostly a different one: *Northern Ireland*, *New Mexico*."""
    matches = [compare(name, other) for other in others]
    if any(match.conflicts for match in matches) or name.is_list != others[0].is_list:
        return False
    if any(match.agrees for match in matches):
        return True
    is_other_place = entity_type == PLACE and Match.END in matches
    return not (matches[0] is Match.UNRELATED or is_other_place)


def _is_inside_name(cluster: Cluster, mentions: Mentions) -> bool:
    """*Apple* in *Apple Inc.* is no second entity, to be found by that name or joined by other documents' *Apple*."""
    mention = cluster.main
    if len(cluster) > 1 or mention.kind != "name" or mentions.relation[mention.index] not in ("compound", "flat"):
        return False
    # Mentions are in order of their starts, the longer first.
    before = range(max(mention.index - _NESTING, 0), mention.index)
    return any(mentions.is_name[other] and mentions.end[other] >= mention.words[1] for other in before)


def _is_in_title_case(document: Document, mention: Mention) -> bool:
    """In a headline such as *Escaped Inmate Found*, a capital does not make one word a name."""
    start, end = document.sentences[document.sentence_of[mention.words[0]]]
    words = document.words[start:end]
    long_words = [word for word in words if len(word) >= _CAPITALISED_IN_TITLES and word.isalpha()]
    return len(long_words) > 1 and words[-1] != "." and all(word[0].isupper() for word in long_words)


def _context(document: Document) -> dict[str, float]:
    """It has no weights by rarity, so that the likeness of two documents does not depend on the others."""
    counts: dict[str, float] = defaultdict(float)
    for word, tag in zip(document.lower, document.tags, strict=True):
        if tag in _WEIGHT_OF_TAG:
            counts[word] += _WEIGHT_OF_TAG[tag]
    main = sorted(counts, key=counts.__getitem__, reverse=True)[:_CONTEXT_WORDS]
    total = sum(counts[word] for word in main)
    return {intern(word): math.sqrt(counts[word] / total) for word in main}
