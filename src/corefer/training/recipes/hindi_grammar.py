"""A teacher for Hindi prose: a network that has seen no Hindi coreference, corrected by Hindi's grammar."""

import numpy as np

from corefer.core.document import Floats
from corefer.languages.inflection import NumberSign
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.pairs import Pairs
from corefer.linking.sieves import Distances, first_to_fire, has_verdict, named_sieves

SIEVES = (
    "HindiNumber", "HindiHonorific", "HindiElder", "HindiPronounNumber", "HindiGender", "HindiCase",
    "HindiTitle", "HindiReflexive", "HindiRelative", "HindiReported", "HindiReportedWe", "HindiSpeaker",
)  # fmt: skip
# All in log-odds. No sieve is always right, so a sure network may still overrule one.
_SIEVE, _OTHER_GENDER = 3.0, -3.0
_HAS_ANTECEDENT = 0.5  # a pronoun of the third person nearly always has one
_BEFORE_SINGULAR = {NumberSign.PLURAL: -3.0, NumberSign.RESPECTED: -1.0, NumberSign.ELDER: -1.5}
_BEFORE_PLURAL = {NumberSign.FAMILIAR: -3.0, NumberSign.RESPECTED: 0.5, NumberSign.ELDER: 1.5}


def agreement_odds(pairs: Pairs) -> Floats:
    """How well each antecedent suits a pronoun of the third person."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor

    def by_sign(odds: dict[NumberSign, float], number: NumberSign) -> Floats:
        of_sign = np.array([odds.get(sign, 0) for sign in NumberSign], np.float32)
        return of_sign[antecedent.number_sign] * (anaphor.number_sign == number)

    odds = by_sign(_BEFORE_SINGULAR, NumberSign.SINGULAR) + by_sign(_BEFORE_PLURAL, NumberSign.PLURAL)
    odds += _OTHER_GENDER * pairs.conflict("concord_gender") + _HAS_ANTECEDENT
    return odds * (anaphor.is_pronoun & (anaphor.person == 3))


def sieve_odds(pairs: Pairs) -> Floats:
    sieves = named_sieves(SIEVES)
    fired = first_to_fire(pairs, sieves, Distances())
    links, unlinks = (has_verdict(fired, sieves, verdict).astype(np.float32) for verdict in ("positive", "negative"))
    return _SIEVE * (links - unlinks)


class CorrectedClassifier(NeuralClassifier):
    def outputs(self, pairs: Pairs, output: str = "scores") -> Floats:
        scores = super().outputs(pairs, output)
        return scores + (sieve_odds(pairs) + agreement_odds(pairs))[:, None] if output == "scores" else scores
