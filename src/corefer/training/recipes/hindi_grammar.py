"""A teacher for Hindi prose: a network that has seen no Hindi coreference, corrected by the grammar of `hi`."""

from pathlib import Path

import numpy as np

from corefer.analysis.hindi.analyser import HindiAnalyser
from corefer.core.document import Floats, Ints
from corefer.core.runtime import Runtime
from corefer.languages.inflection import NumberSign
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.evidence import sieved_pairs
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import has_verdict, named_sieves
from corefer.mentions.table import Mentions, find_mentions

SIEVES = (
    "HindiNumber", "HindiHonorific", "HindiElder", "HindiPronounNumber", "HindiGender", "HindiCase",
    "HindiTitle", "HindiReflexive", "HindiRelative", "HindiReported", "HindiReportedWe", "HindiSpeaker",
)  # fmt: skip
# All in log-odds. No sieve is always right, so a sure network may still overrule one.
_SIEVE, _OTHER_GENDER = 3.0, -3.0
_HAS_ANTECEDENT = 0.5  # a pronoun of the third person nearly always has one
_BEFORE_SINGULAR = {NumberSign.PLURAL: -3.0, NumberSign.RESPECTED: -1.0, NumberSign.ELDER: -1.5}
_BEFORE_PLURAL = {NumberSign.FAMILIAR: -3.0, NumberSign.RESPECTED: 0.5, NumberSign.ELDER: 1.5}
_VERDICTS = "verdicts of Hindi's sieves"  # a key of `Mentions.cache`


def agreement_odds(pairs: Pairs) -> Floats:
    """How well each antecedent suits a pronoun of the third person."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor

    def by_sign(odds: dict[NumberSign, float], number: NumberSign) -> Floats:
        of_sign = np.array([odds.get(sign, 0) for sign in NumberSign], np.float32)
        return of_sign[antecedent.number_sign] * (anaphor.number_sign == number)

    odds = by_sign(_BEFORE_SINGULAR, NumberSign.SINGULAR) + by_sign(_BEFORE_PLURAL, NumberSign.PLURAL)
    odds += _OTHER_GENDER * pairs.conflict("concord_gender") + _HAS_ANTECEDENT
    return odds * (anaphor.is_pronoun & (anaphor.person == 3))


class CorrectedClassifier(NeuralClassifier):
    """The sieves read the mentions of `analyser`, which are matched with the network's by their heads."""

    def __init__(self, folder: Path, analyser: HindiAnalyser) -> None:
        super().__init__(folder, Runtime(1))
        self._analyser = analyser

    def _verdicts(self, mentions: Mentions) -> dict[tuple[int, int], int]:
        """By head words: 1 for a link and -1 for an unlink."""
        if _VERDICTS not in mentions.cache:
            own = find_mentions(self._analyser(mentions.document), mentions.language)
            sieves, found = named_sieves(SIEVES), mentions.cache.setdefault(_VERDICTS, {})
            for pairs, fired in sieved_pairs(own, Settings(sieves=SIEVES)):
                signs: Ints = has_verdict(fired, sieves, "positive") * 1 - has_verdict(fired, sieves, "negative")
                found.update(zip(_heads(pairs), signs.tolist(), strict=True))
        return mentions.cache[_VERDICTS]

    def outputs(self, pairs: Pairs, output: str = "scores") -> Floats:
        scores = super().outputs(pairs, output)
        if output != "scores":
            return scores
        verdicts = self._verdicts(pairs.mentions)
        signs = np.array([verdicts.get(heads, 0) for heads in _heads(pairs)], np.float32)
        return scores + (_SIEVE * signs + agreement_odds(pairs))[:, None]


def _heads(pairs: Pairs) -> list[tuple[int, int]]:
    return list(zip(pairs.antecedent.head.tolist(), pairs.anaphor.head.tolist(), strict=True))
