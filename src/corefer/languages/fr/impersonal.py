"""The *il* that stands for nothing, told by the words after it. Taggers take it for an ordinary subject."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corefer.core.document import Document

_IL = ("il", "-il", "-t-il")
_REACH = 12  # words
_TENSES = r"(?:e|ait|a|era|erait|é|er)"
_ALWAYS = re.compile(
    r"faut|fall(?:ait|ut|u|oir|ût)|faudra|faudrait|faille|pleut|pleuv(?:ait|ra|rait|e|oir)|neigeait|neigea"
    rf"|(?:neig|grêl|bruin|exist|résult|découl|subsist|incomb){_TENSES}|advient|advint|question"
)
_WITH_SE = re.compile(
    rf"agi(?:t|ssait|ra|rait|sse|r)?|peut|pourrait|pouvait|doit|ensui\w+|produi\w+|(?:pass|avér|avèr){_TENSES}"
)
_WITH_CLAUSE = re.compile(
    r"(?:ap)?par(?:a[iî]t|aissait|ut|u)|suffi\w*|conv(?:ient|enait|iendra|iendrait|enu)|appart(?:ient|enait|iendra)"
    rf"|ressort|(?:sembl|import){_TENSES}"
)
_WITH_THING = re.compile(rf"(?:rest|manqu|arriv){_TENSES}")  # il reste du pain
_SEEMS = re.compile(r"semble|semblait|semblerait|para[iî]t|paraissait")
_IS_WORTH = re.compile(r"vaut|valait|vaudra|vaudrait")
_MAKES = re.compile(r"fait|faisait|fit|fera|ferait|fasse|faire")
_IS = re.compile(r"est|était|fut|fût|sera|serait|soit|été|être|devient|devenait|devint|devenu")
_HAS = re.compile(r"a|avait|eut|eût|aura|aurait|ait|eu|avoir")
_MODAL = re.compile(r"peut|pouvait|pourra|pourrait|puisse|doit|devait|devra|devrait|va|allait|pu|dû")
_CLITICS = frozenset("ne n' me m' te t' se s' nous vous lui leur le la l' les y en".split())
_NEGATIONS = ("pas", "plus", "jamais", "point", "guère")
_THAT, _OF = ("que", "qu'"), ("de", "d'")
_ARTICLES = ("un", "une", "des", "du", "quelque", "quelques", "rien", "plusieurs", "deux", "trois")
_WEATHER = ("beau", "chaud", "froid", "frais", "bon", "doux", "mauvais", "jour", "nuit", "noir", "sombre", "gris")
_TIMES = ("tard", "tôt", "midi", "minuit", "temps")
_HOURS = ("h", "heure", "heures")
_TELLING_ADVERBS = (*_TIMES, *_WEATHER, *_THAT, "mieux", "autrement", "ainsi", "y")
# What is said of a fact, whose clause may come later: il est difficile pour eux de partir.
_OF_FACTS = frozenset(
    """possible impossible difficile facile nécessaire indispensable essentiel important utile inutile urgent normal
    naturel évident probable vrai clair rare préférable souhaitable interdit permis conseillé recommandé""".split()
)
# What is said of a person, and takes a clause too: il est content de venir.
_OF_PEOPLE = frozenset(
    """content heureux ravi fier triste désolé fâché furieux surpris étonné déçu satisfait las fatigué pressé impatient
    capable incapable libre conscient convaincu persuadé obligé forcé contraint tenu chargé accusé soupçonné suspecté
    coupable responsable susceptible tenté prié sommé mort né revenu venu sorti parti rentré""".split()
)


class _Clause(NamedTuple):
    """The words after *il*, without most adverbs."""

    auxiliaries: Sequence[str]  # with the clitics among them
    predicate: str
    is_verb: bool  # the predicate is
    rest: Sequence[str]

    @property
    def following(self) -> str:
        return self.rest[0] if self.rest else ""

    def has(self, auxiliary: re.Pattern[str]) -> bool:
        return any(map(auxiliary.fullmatch, self.auxiliaries))

    def opens_clause(self, place: int = 0) -> bool:
        """With *que*, or with *de* and an infinitive, at that place of the rest."""
        opener, verb = [*self.rest[place : place + 2], "", ""][:2]
        return opener in _THAT or (opener in _OF and (verb in _CLITICS or verb.endswith(("er", "ir", "re"))))

    @property
    def has_clause(self) -> bool:
        return any(map(self.opens_clause, range(len(self.rest))))


def is_impersonal_il(document: Document, il: int) -> bool:
    if document.lower[il] not in _IL:
        return False
    clause = _clause(document, il)
    inserted = _is_inverted(document, il) and bool(_SEEMS.fullmatch(clause.predicate))  # semble-t-il
    return inserted or _is_idiom(clause) or _has_impersonal_verb(clause) or _has_impersonal_attribute(clause)


def _clause(document: Document, il: int) -> _Clause:
    _, end = document.sentences[document.sentence_of[il]]
    forms, tags = document.lower, document.tags
    after = [word for word in range(il + 1, min(end, il + _REACH)) if forms[word] not in _NEGATIONS]
    words = [word for word in after if not _is_adverb(document, word) or forms[word] in _TELLING_ADVERBS]
    if _is_inverted(document, il):
        verb = next((word for word in range(il - 1, -1, -1) if forms[word] not in ("-", "t")), 0)
        clitics = [word for word in range(max(verb - 1, 0), verb) if forms[word] in _CLITICS]
        words = [*clitics, verb, *words]
    place = next((place for place, word in enumerate(words) if not _is_auxiliary(forms[word])), len(words))
    spelled = [*(forms[word] for word in words), ""]
    is_verb = place < len(words) and tags[words[place]] == "VERB"
    return _Clause(spelled[:place], spelled[place], is_verb, spelled[place + 1 : -1])


def _is_adverb(document: Document, word: int) -> bool:
    """*Fort* is one before an adjective, whatever its tag: *il est fort possible que*."""
    before_adjective = "ADJ" in document.tags[word + 1 : word + 2]
    return document.tags[word] == "ADV" or (document.lower[word] == "fort" and before_adjective)


def _is_inverted(document: Document, il: int) -> bool:
    after_hyphen = il > 1 and document.lower[il - 1] == "-"
    touches = not document.offsets or document.offsets[il - 1][1] == document.offsets[il][0]
    return document.lower[il].startswith("-") or (after_hyphen and touches)


def _is_auxiliary(form: str) -> bool:
    return form in _CLITICS or any(verb.fullmatch(form) for verb in (_IS, _HAS, _MODAL))


def _is_idiom(clause: _Clause) -> bool:
    """*Il y a*, but not *il y a vécu*; *il en va de même*; *il s'agit*; *il se peut*."""
    words = [*clause.auxiliaries, clause.predicate]
    if reflexive := [place for place, form in enumerate(words) if form in ("se", "s'")]:
        return any(map(_WITH_SE.fullmatch, words[reflexive[0] :]))
    if "y" in clause.auxiliaries:
        return not clause.is_verb and any(map(_HAS.fullmatch, words[words.index("y") :]))
    compares = clause.predicate in ("de", "ainsi", "autrement")
    return compares and "en" in clause.auxiliaries and ("va" in clause.auxiliaries or clause.has(_IS))


def _has_impersonal_verb(clause: _Clause) -> bool:
    verb, following = clause.predicate, clause.following
    if _WITH_CLAUSE.fullmatch(verb):
        return clause.has_clause
    if verb == "empêche":
        return following in _THAT
    if _WITH_THING.fullmatch(verb):
        to_do = following == "à" and verb.startswith("rest") and "".join(clause.rest[1:2]).endswith(("er", "ir", "re"))
        return clause.opens_clause() or to_do or following in _ARTICLES or following.isdigit()
    if _IS_WORTH.fullmatch(verb) or _MAKES.fullmatch(verb):
        return following in ("mieux", *_WEATHER)
    return bool(_ALWAYS.fullmatch(verb)) or (verb == "plu" and following != "à" and clause.auxiliaries[-1:] == ["a"])


def _has_impersonal_attribute(clause: _Clause) -> bool:
    """*Il est possible de*, *il est dix heures*, *il est à noter que*, *il a été observé une hausse*."""
    attribute = clause.predicate
    if not clause.has(_IS) or attribute in _OF_PEOPLE:
        return False
    if attribute in _TIMES or clause.following in _HOURS:
        return True
    if attribute in _OF_FACTS:
        return clause.has_clause
    is_passive = clause.is_verb and clause.following in ("un", "une", "des")
    return is_passive or clause.opens_clause(place=int(attribute == "à"))
