"""A mention's usage, read from the tree."""

from corefer.core.document import Document, Span
from corefer.mentions.table import NAME, NOMINAL, PERSON, PRONOUN, Mentions
from corefer.rewriting.usage import Change, Usage

_MAX_NAME_WORDS = 12
_MAX_OF_WORDS = 5
_OPENING = frozenset("([{\"“‘'«—–-*_#>•") | {"``", "**", "--"}
_BREAKING = frozenset('()[]{},;:—–"“”*`') | {"--", "``", "''", "**"}
_WITHIN_NAMES = ("-", "&", "of", "the", "for", "de")
_NAMING_TAGS = ("NOUN", "PROPN", "X", "SYM")
_SINGULAR_VERBS = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_CLITICS = {"'re": ("is", "are"), "'m": ("is", "are"), "'ve": ("has", "have"), "'ll": ("will", "will")}
_PERFECT_PARTICIPLES = ("been", "got", "had")
_GIVING = frozenset(
    "give gives gave given giving hand hands handed lend lends lent offer offers offered owe owes owed".split()
)


def _name_core(m: Mentions, index: int) -> Span:
    document, sets = m.document, m.language.sets
    start, end, head, root = (int(column[index]) for column in (m.start, m.end, m.head, m.root))
    words, lower = document.words, document.lower

    def capital(word: int) -> bool:
        return document.tags[word] == "PROPN" or (words[word][:1].isupper() and lower[word] not in sets["definite"])

    first = min(root, head)
    if not (m.semantic_class[index] == PERSON and root < head):
        while first > start and (capital(first - 1) or (first - 1 > start and words[first - 1] in ("-", "&"))):
            first -= 1
            if m.semantic_class[index] == PERSON and lower[first] in sets["titles"]:
                break
    elif lower[first] in sets["titles"] and head - first > 1:
        first += 1
    determined = lower[start] in sets["definite"] or any(
        lower[w] in sets["possessive_markers"] for w in range(start, first)
    )
    if determined and (m.semantic_class[index] != PERSON or lower[head] in sets["titles"]):
        first = start
    last = head
    for word in range(head + 1, end):
        if capital(word) or words[word].isdigit():
            last = word
        elif lower[word] not in _WITHIN_NAMES or (
            m.semantic_class[index] == PERSON and first < head and lower[word] != "-"
        ):
            break
    return first, last + 1


def _noun_core(m: Mentions, index: int) -> Span:
    document = m.document
    start, end, last = int(m.start[index]), int(m.end[index]), int(m.head[index])
    if m.coordination[index]:
        parts = [word for word in document.dependents(int(m.root[index]), "conj") if word < end]
        last = max([last, *parts, *(word for part in parts for word in document.dependents(part, "flat"))])
    elif last + 2 < end and document.lower[last + 1] == "of":
        for noun in document.dependents(last, "nmod")[:1]:
            noun = max([noun, *document.dependents(noun, "flat")])
            whole = document.tags[noun] != "PRON" or noun + 1 == end
            last = noun if whole and noun < end and noun - last <= _MAX_OF_WORDS else last
    while last + 1 < end and (
        document.words[last + 1].isdigit() or document.relations[last + 1] in ("flat", "goeswith")
    ):
        last += 1
    return start, min(last + 1, end)


def apposed_name(m: Mentions, index: int) -> Span | None:
    """*Pierre Curie*, in *her husband, Pierre Curie*."""
    document = m.document
    for word in document.dependents(int(m.root[index]), "appos") if m.kind[index] == NOMINAL else ():
        if document.tags[word] == "PROPN" and word < m.end[index] and document.words[word].istitle():
            parts = [word, *document.dependents(word, "flat", "compound")]
            if not document.dependents(word, "conj", "nmod") and max(parts) < m.end[index]:
                return min(parts), max(parts) + 1
    return None


def core_words(m: Mentions, index: int) -> Span | None:
    """The words that name the entity, without appositive, bracket, relative clause or possessive marker."""
    if m.document.tags[m.root[index]] not in _NAMING_TAGS and not m.document.words[m.head[index]][:1].isdigit():
        return None
    start, end = _name_core(m, index) if m.kind[index] == NAME and not m.coordination[index] else _noun_core(m, index)
    words = m.document.words
    if end - start > 1 and m.document.lower[end - 1] in m.language.sets["possessive_markers"]:
        end -= 1
    marks = [word for word in words[start:end] if word in _BREAKING and word != ","]
    hesitates = any(words[word].islower() and m.document.tags[word] == "INTJ" for word in range(start, end))
    return None if end - start > _MAX_NAME_WORDS or marks or hesitates else (start, end)


def _third_person(verb: str) -> str:
    if verb in _SINGULAR_VERBS:
        return _SINGULAR_VERBS[verb]
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"


def _spelled_out(document: Document, clitic: int) -> tuple[str, str] | None:
    form = document.lower[clitic]
    following = (
        w for w in range(clitic + 1, min(clitic + 5, len(document.words))) if document.tags[w] not in ("ADV", "PART")
    )
    verb = next(following, clitic)
    participle = document.fine_tags[verb] in ("VBN", "VBD")
    if form == "'s":
        perfect = document.lower[verb] in _PERFECT_PARTICIPLES or (participle and document.relations[clitic] == "aux")
        return ("has", "have") if perfect else ("is", "are")
    if form == "'d":
        return (
            ("had", "had")
            if participle or document.lower[clitic + 1 : clitic + 2] == ["better"]
            else ("would", "would")
        )
    return _CLITICS.get(form)


def _finite_verbs(document: Document, subject: int) -> list[int]:
    predicate = document.heads[subject]
    if predicate < 0 or not document.relations[subject].startswith("nsubj"):
        return []
    shared = [
        verb
        for verb in document.dependents(predicate, "conj")
        if not document.dependents(verb, "nsubj", "nsubj:pass", "expl")
    ]
    finite = [min(document.dependents(verb, "aux", "aux:pass", "cop") or [verb]) for verb in (predicate, *shared)]

    def present(word: int) -> bool:
        return document.fine_tags[word] == "VBP" or document.lower[word] in ("are", "am", "were")

    return [word for word in finite if present(word)] if present(finite[0]) else []


def _changes(m: Mentions, index: int) -> tuple[Change, ...]:
    document, word = m.document, int(m.head[index])
    if not document.fine_tags:
        return ()
    changes, clitic = [], word + 1
    if clitic < len(document.words) and (forms := _spelled_out(document, clitic)):
        changes.append(Change(document.offsets[word][1], document.offsets[clitic][1], f" {forms[0]}", f" {forms[1]}"))
    if not m.gender[index]:
        for verb in _finite_verbs(document, word):
            if document.lower[verb].isalpha():
                old, new = document.words[verb], _third_person(document.lower[verb])
                changes.append(Change(*document.offsets[verb], new.title() if old.istitle() else new, old))
    return tuple(changes)


def _opens_sentence(document: Document, word: int) -> bool:
    first = document.sentence_starts[document.sentence_of[word]]
    return word == first or document.words[word - 1] in _OPENING | {":"} and document.words[word] != "I"


def _resumes_subject(document: Document, word: int) -> bool:
    """As in speech: *my uncle, he never calls*."""
    others = document.dependents(document.heads[word], "dislocated", "nsubj", "nsubj:pass")
    return document.relations[word].startswith("nsubj") and any(other < word for other in others)


def _may_be_recipient(document: Document, word: int) -> bool:
    """With no other recipient, *gave her flowers* reads both ways, whatever the tagger chose."""
    if not word or document.lower[word - 1] not in _GIVING:
        return False
    phrases = document.dependents(word - 1, "obl")
    return not any(document.lower[mark] == "to" for phrase in phrases for mark in document.dependents(phrase, "case"))


def usage(m: Mentions, index: int) -> Usage:
    document, sets = m.document, m.language.sets
    start, end, head = int(m.start[index]), int(m.end[index]), int(m.head[index])
    sentence, quoted = int(m.sentence[index]), bool(m.quote[index])
    if m.kind[index] == PRONOUN:
        form = document.lower[head]
        owning = bool(m.possessive[index]) or m.language.pronouns[form].role == "independent"
        # "Let's" holds a pronoun, and "he or she" or "s/he" stands for nobody in particular.
        around = {*document.lower[max(head - 1, 0) : head], *document.lower[head + 1 : head + 2]}
        paired = "/" in around or (
            "or" in around and any(w in m.language.pronouns for w in document.lower[max(head - 2, 0) : head + 3 : 4])
        )
        free = not (m.reflexive[index] or m.demonstrative[index] or paired or form[0] == "'")
        unsure = owning and form in sets["object_or_possessive"] and _may_be_recipient(document, head)
        free = free and not unsure and not _resumes_subject(document, head)
        opens = _opens_sentence(document, head) or (document.words[head].istitle() and form != "i")
        marker = m.language.tables["fused_markers"].get(form, "")
        return Usage(
            document.offsets[head], sentence, opens, owning and not marker, free, quoted, _changes(m, index), marker
        )
    core = core_words(m, index)
    first, last = core or (start, end)
    # Replacing a modifier, an appositive or a predicate would say that someone is themselves.
    argument = m.relation[index] not in ("compound", "appos", "vocative", "root", "xcomp", "flat")
    argument = argument and not document.dependents(int(m.root[index]), "cop", "appos")
    definite = m.kind[index] == NAME or document.lower[start] in sets["definite"] | sets["demonstrative"]
    bare = end - last <= bool(m.possessive[index]) and first == start
    span = (document.offsets[first][0], document.offsets[last - 1][1])
    replaceable = bool(core and argument and definite and bare and not m.coordination[index])
    return Usage(span, sentence, _opens_sentence(document, first), False, replaceable, quoted)
