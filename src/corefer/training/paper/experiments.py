"""The paper's experiments, and those that it leaves for future work."""

from typing import Any, NamedTuple

from corefer.linking.sieves import AS_PRINTED, TABLE_1
from corefer.training.features.jim import JimParameters


class Experiment(NamedTuple):
    name: str
    changes: dict[str, Any]  # to the configuration
    paper: float | None = None  # the paper's test score on OntoNotes, by scorer v7
    after: str = ""  # start from what dev chose in this earlier experiment
    tunes_cost: bool = False  # let dev choose the SVM's cost too, since more templates may want another

    @property
    def only_decodes(self) -> bool:
        """It needs no classifier of its own."""
        return bool(self.after) and self.changes.keys() == {"decoder"}


def _printed(*names: str) -> dict[str, Any]:
    return {"sieves": tuple(AS_PRINTED[name] if name in names else name for name in TABLE_1)}


_SOON: dict[str, Any] = {"decoder": "first-link", "all_pairs": True}
_CAPPED_JIM: dict[str, Any] = {"induction": "jim", "jim": (JimParameters(),)}
_NARROWED = ("Agreement", "Syntax", "Pronouns", "SpeakerAliasPro")

FIRST_LINK = Experiment("first-link, all features, SVM", _SOON, paper=40.04)
EFMP = Experiment("EFMP", {}, paper=55.38, tunes_cost=True)
BEST_LINK = Experiment("best-link", {"decoder": "best-link"}, paper=55.21, after=EFMP.name)
EFI = Experiment("EFMP + EFI", {"induction": "efi"}, paper=57.56, after=EFMP.name, tunes_cost=True)
JIM = Experiment("EFMP + JIM", {"induction": "jim"}, paper=59.14, after=EFI.name, tunes_cost=True)
PLAIN = Experiment("plain EFMP: all pairs, no sieves", {"sieves": (), "all_pairs": True}, after=EFMP.name)

TABLE_2 = (
    Experiment("first-link, Soon's features, tree", _SOON | {"features": ("soon",), "learner": "tree"}, paper=49.83),
    Experiment("first-link, Soon's features, SVM", _SOON | {"features": ("soon",)}, paper=39.17),
    Experiment("first-link, all features, tree", _SOON | {"learner": "tree"}, paper=49.84),
    FIRST_LINK,
    Experiment("EFMP, Soon's features", {"features": ("soon",)}, paper=50.65),
    EFMP,
    BEST_LINK,
)
TABLE_3 = (EFMP, EFI, JIM)
BEYOND = (
    Experiment("EFMP + EFI on five samples", {"efi_samples": 5}, after=EFI.name),
    Experiment("EFMP + JIM + EFI", {"induction": "jim+efi"}, after=JIM.name),
    *(
        Experiment(f"EFMP + capped JIM, {measure}", _CAPPED_JIM | {"measure": measure}, after=EFMP.name)
        for measure in ("jaccard", "dice", "all-confidence", "russel-rao")
    ),
    Experiment("ILP", {"decoder": "ilp"}, after=EFMP.name),
    Experiment("EFMP with the conjunctions made by hand", {"features": ("all",)}, after=EFMP.name),
    PLAIN,
)
PRINTED = (
    Experiment("Agreement, Syntax, Pronouns and SpeakerAliasPro as printed", _printed(*_NARROWED), after=EFMP.name),
    Experiment("ProNonpro as printed", _printed("ProNonpro"), after=EFMP.name),
)
EXPERIMENTS = (*TABLE_2, EFI, JIM, *BEYOND, *PRINTED)

# Each claim is that the first does better than the second.
CLAIMS = ((EFMP, BEST_LINK), (BEST_LINK, FIRST_LINK), (JIM, EFMP), (EFI, EFMP), (JIM, EFI))
CROSS_VALIDATED = (EFMP, BEST_LINK, EFI, JIM)
