"""Noun phrases, read off a tree."""

from corefer.core.document import Document
from corefer.text.prose import is_spaced

NOUNS = ("NOUN", "PROPN", "NUM", "X", "SYM")
_BEFORE = ("amod", "compound", "nummod", "nmod:poss", "nmod:desc", "flat")
_AFTER = ("flat", "nummod", "compound", "goeswith")
_JOINING = frozenset("-/.+#&_")


def subtree(document: Document, head: int) -> range:
    """From its first word to its last, without the marks at either end."""
    words, waiting = [], [head]
    while waiting:
        word = waiting.pop()
        waiting += document.children.get(word, ())
        if word == head or document.tags[word] != "PUNCT":
            words.append(word)
    return range(min(words), max(words) + 1)


def determiner(document: Document, head: int) -> int | None:
    """The article, or the pronoun that stands in its place."""
    owners = [word for word in document.dependents(head, "nmod:poss") if document.tags[word] == "PRON"]
    return max((word for word in document.dependents(head, "det") + owners if word < head), default=None)


def core(document: Document, head: int, before: tuple[str, ...] = _BEFORE) -> range:
    """The noun with its modifiers, but with no determiner and no prepositional phrase or clause after it."""
    opener = determiner(document, head)
    earlier = [word for word in document.dependents(head, *before) if word < head and word != opener]
    later = [word for word in document.dependents(head, *_AFTER) if word > head]
    start = min((subtree(document, word).start for word in earlier), default=head)
    end = max((subtree(document, word).stop for word in later), default=head + 1)
    return unbroken(document, range(start if opener is None else max(start, opener + 1), end))


def with_determiner(document: Document, head: int) -> range:
    opener, words = determiner(document, head), core(document, head)
    return words if opener is None else range(min(opener, words.start), words.stop)


def unbroken(document: Document, words: range) -> range:
    """Widened, so that it cuts no word such as *Wi-Fi*, *Node.js* or *C++*."""

    def touches(word: int) -> bool:
        return 0 < word < len(document.words) and not is_spaced(document, word)

    start, end = words.start, words.stop
    while touches(start) and touches(start - 1) and document.words[start - 1] in _JOINING:
        start -= 2
    while touches(end) and document.words[end] in _JOINING:
        joins_a_word = touches(end + 1) and document.words[end + 1][0].isalnum()
        if not joins_a_word and document.words[end] not in "+#":
            break
        end += 1 + joins_a_word
    return range(start, end)


def preposition(document: Document, head: int) -> int | None:
    return min((word for word in document.dependents(head, "case") if word < head), default=None)


def root_of(document: Document, words: range) -> int:
    """The last noun that hangs outside the words, or else the first word that does."""
    roots = [word for word in words if document.heads[word] not in words] or [words[-1]]
    return next((word for word in reversed(roots) if document.tags[word] in NOUNS), roots[0])


def is_plural(document: Document, head: int) -> bool:
    return document.fine_tags[head] in ("NNS", "NNPS")
