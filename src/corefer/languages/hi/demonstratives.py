"""What grammar says of a demonstrative: its case, whether it modifies a noun, and whether it points to a clause."""

from collections.abc import Sequence
from enum import Enum, auto

from corefer.core.document import Document
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import THEREFORE, Form, form_of
from corefer.languages.hi.script import SENTENCE_ENDS, normal
from corefer.languages.hi.verbs import DO, verb_forms

THAT, ERGATIVE = "कि", "ने"
NOUN_TAGS = ("NOUN", "PROPN")
VERB_TAGS = ("VERB", "AUX")
_LOOK_AHEAD = 12  # words
_LONGEST_MARKER = 3


class Clause(Enum):
    """Where the clause stands that a demonstrative points to."""

    BEFORE = auto()
    AFTER = auto()


def following(words: Sequence[str], index: int, count: int) -> list[str]:
    """At most `count` words after `index`, in normal spelling, to the end of the sentence."""
    ahead = [normal(word) for word in words[index + 1 : index + 1 + count]]
    return ahead[: next((place for place, word in enumerate(ahead) if word in SENTENCE_ENDS), None)]


def postposition_after(words: Sequence[str], index: int) -> str:
    """The postposition that follows a word, perhaps after a particle as in उस ही ने; or ""."""
    known = lexicon()
    word = next((word for word in following(words, index, 2) if word not in known.particles), "")
    return word if word in known.postpositions else ""


def fused_marker(pronoun: str) -> str:
    """The case marker inside a pronoun of any person: को in उसे and in मुझे. "" where there is none."""
    if form := form_of(pronoun):
        return form.marker
    word = normal(pronoun)
    if word in lexicon().datives:
        return "को"
    return next((marker for ending, marker in lexicon().fused.items() if word.endswith(ending)), "")


def surely_modifies(form: Form, words: Sequence[str], index: int) -> bool | None:
    """Whether the demonstrative at `index` modifies a noun. None where only tags can tell."""
    after = next((word for word in following(words, index, 2) if word not in lexicon().particles), "")
    if form.marker or postposition_after(words, index) or after == THEREFORE:
        return False
    if form.kind == "oblique":
        return True
    return None if after[:1].isalnum() else False


def that_after(document: Document, index: int) -> int | None:
    """The कि that follows the clause of the word at `index`, as in यह सच है कि."""
    verb_seen = False
    for place, word in enumerate(following(document.words, index, _LOOK_AHEAD), index + 1):
        if word == THAT:
            return place
        is_verb = document.tags[place] in VERB_TAGS
        if form_of(word) or (verb_seen and not is_verb and document.tags[place] not in ("PART", "PUNCT")):
            return None
        verb_seen = verb_seen or is_verb
    return None


def _has_clause_marker(form: Form, words: Sequence[str], index: int) -> bool:
    known = lexicon()
    ahead = [word for word in (form.marker, *following(words, index, _LONGEST_MARKER + 1)) if word not in ("", "-")]
    plain = [word for word in ahead if word not in known.particles]
    markers = known.clause_markers | known.proximal_clause_markers if form.proximal else known.clause_markers
    return any(tuple(spelled[:size]) in markers for spelled in (ahead, plain) for size in range(1, _LONGEST_MARKER + 1))


def _is_judged(document: Document, index: int) -> bool:
    """The subject of "is true" or "is a matter of…"."""
    known, ahead = lexicon(), following(document.words, index, _LOOK_AHEAD)
    verb = next((place for place in range(len(ahead)) if document.tags[index + 1 + place] in VERB_TAGS), None)
    if verb is None or ahead[verb] not in known.copulas:
        return False
    predicate = [word for word in ahead[:verb] if word not in known.qualifiers]
    judgements = (known.clausal_nouns, known.general_happenings, known.verdicts)
    return bool(predicate) and any(predicate[-1] in words for words in judgements)


def _is_thought(words: Sequence[str], index: int) -> bool:
    """The object of "having heard", "while saying" or "to know". Before a finite verb it could be the subject."""
    known = lexicon()
    verb, after, *_ = (*(word for word in following(words, index, 3) if word not in known.particles), "", "")
    form = verb_forms().get(verb)
    if form is None or form.stem not in known.verbs_of_mind:
        return False
    return form.shape in ("conjunctive", "infinitive") or after in (DO, "हुए")


def _opens_a_result(form: Form, words: Sequence[str], index: int) -> bool:
    """इससे as a sentence's first word: "as a result"."""
    return form.proximal and form.marker == "से" and (index == 0 or words[index - 1] in SENTENCE_ENDS)


def clause_of_pronoun(form: Form, document: Document, index: int) -> Clause | None:
    """For a demonstrative that heads its phrase: the clause that it stands for, if it stands for one."""
    if form.marker == THEREFORE:
        return Clause.BEFORE
    if form.kind == "oblique":
        follows_up = _has_clause_marker(form, document.words, index) or _opens_a_result(form, document.words, index)
        return Clause.BEFORE if form.number == "singular" and follows_up else None
    if not form.proximal:
        return None
    if form.number != "plural" and that_after(document, index) is not None:
        return Clause.AFTER
    return Clause.BEFORE if _is_judged(document, index) or _is_thought(document.words, index) else None


def points_to_clause(document: Document, words: range) -> bool:
    """Whether a phrase is a demonstrative that stands for a clause, alone or with a noun such as तरह or बात."""
    form = form_of(document.words[words[0]])
    if form is None:
        return False
    if len(words) == 1:
        return clause_of_pronoun(form, document, words[0]) is not None
    head = normal(document.words[words[-1]])
    return head in lexicon().clausal_nouns or head in lexicon().relators
