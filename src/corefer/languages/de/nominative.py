"""A German phrase in the nominative, where its own words leave no doubt of its gender, number and declension."""

from corefer.languages.facts import Words
from corefer.languages.inflection import Name

_MASCULINE = {"den": "der", "dem": "der", "einen": "ein", "einem": "ein", "diesen": "dieser", "diesem": "dieser"}
_FEMININE = {"der": "die", "einer": "eine", "dieser": "diese"}
_PLURAL = {"den": "die", "diesen": "diese"}
_FEMININE_ENDINGS = ("heit", "keit", "schaft", "tät", "erin", "ung")
_MASCULINE_IN_UNG = ("sprung", "schwung")
_PLURAL_OR_CASE = ("en", "rn", "ln", "s", "e")  # den Wagen, den Autos, dem Jungen, dem Hause
_ALWAYS_IN_ERN = ("eltern", "schwestern", "bauern", "vettern", "bayern")  # people whose n is no dative's


def nominative(words: list[str], name: Name, known: Words) -> list[str]:
    """`words` are those of the name, up to its head. Where there is a doubt, they stay as they are."""
    if len(words) < 2 or not all(word.islower() and word.endswith("en") for word in words[1:-1]):
        return words
    article, *adjectives, noun = words
    form = noun.lower()

    def declined(determiner: str) -> list[str]:
        ending = "r" if determiner == "ein" else ""
        return [determiner, *(adjective[:-1] + ending for adjective in adjectives), noun]

    if article in _FEMININE and _is_feminine(form, known):
        return declined(_FEMININE[article])
    if article in _PLURAL and name.person and form.endswith("ern") and not form.endswith(_ALWAYS_IN_ERN):
        return [_PLURAL[article], *adjectives, noun[:-1]]
    if article not in _MASCULINE or form.endswith(_PLURAL_OR_CASE) or name.plural:
        return words
    if article.endswith("en") or form in known.masculine or form in known.roles:
        return declined(_MASCULINE[article])
    return words if adjectives or name.proper else [noun]  # "dem" is also neuter


def _is_feminine(form: str, known: Words) -> bool:
    by_ending = form.endswith(_FEMININE_ENDINGS) and not form.endswith(_MASCULINE_IN_UNG)
    return by_ending or form in known.feminine
