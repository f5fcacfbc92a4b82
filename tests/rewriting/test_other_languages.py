"""A pronoun is replaced only where the language's inflection makes that safe, and is glossed otherwise."""

import pytest
from written import Written

PAUL, ANNE = "{Paul/NNP/nsubj+1} x/VB . ", "{Anne/NNP/nsubj+1} x/VB . "


@pytest.mark.parametrize(
    ("language", "tree", "expected"),
    [
        ("fr", PAUL + "{Il/PRP/nsubj+1} dort/VB .", "Paul dort."),
        ("fr", PAUL + "Dis/VB qu'/IN/mark+2 {il/PRP/nsubj+1} dort/VB/ccomp-3 .", "Dis que Paul dort."),
        ("fr", ANNE + "Dis/VB qu'/IN/mark+2 {elle/PRP/nsubj+1} dort/VB/ccomp-3 .", "Dis qu'Anne dort."),
        ("fr", PAUL + "Pars/VB avec/IN/case+1 {lui/PRP/obl-2} .", "Pars avec Paul."),
        ("fr", PAUL + "Pour/IN/mark+2 {lui/PRP/iobj+1} dire/VB .", "Pour lui [Paul] dire."),
        ("fr", PAUL + "Eve/NNP/nsubj+2 {l'/PRP/obj+1} aime/VB .", "Eve l'aime [Paul]."),
        ("fr", PAUL + "{Sa/PRP/det+1} sœur/NN/nsubj+1 dort/VB .", "Sa [Paul] sœur dort."),
        ("fr", "{Un/DT/det+1 homme/NN} . {Il/PRP/nsubj+1} dort/VB .", "Il [un homme] dort."),
        ("fr", "{Le/DT/det+1 roi/NN} . Pense/VB à/IN/case+1 {lui/PRP/obl-2} .", "Pense à lui [le roi]."),
        ("fr", "{Paul/NNP} {qui/PRP/nsubj+1} dort/VB/acl:relcl-2 .", "Paul qui dort."),
        ("es", ANNE + "{Ella/PRP/nsubj+1} duerme/VB .", "Anne duerme."),
        ("es", ANNE + "Eva/NNP/nsubj+2 {la/PRP/obj+1} vio/VB .", "Eva la [Anne] vio."),
        ("es", "{El/DT/det+1 rey/NN} . Habla/VB de/IN/case+1 {él/PRP/obl-2} .", "Habla de él [el rey]."),
        ("nl", PAUL + "Eva/NNP/nsubj+1 ziet/VB {hem/PRP/obj-1} .", "Eva ziet Paul."),
        ("nl", "{De/DT/det+1 koning/NN} . {Hij/PRP/nsubj+1} slaapt/VB .", "De koning slaapt."),
        ("nl", ANNE + "{Haar/PRP/det+1} zus/NN/nsubj+1 slaapt/VB .", "Haar [Anne] zus slaapt."),
        ("de", PAUL + "Eva/NNP/nsubj+1 hilft/VB {ihm/PRP/obj-1} .", "Eva hilft Paul."),
        ("de", "{Die/DT/det+1 Frau/NN/nsubj+1} kam/VB . {Sie/PRP/nsubj+1} schläft/VB .", "Die Frau schläft."),
        ("de", "{Der/DT/det+1 Mann/NN/nsubj+1} kam/VB . Hilf/VB {ihm/PRP/obj-1} .", "Hilf ihm [der Mann]."),
        ("de", "{Pauls/NNP/nmod+1} Haus/NN . {Er/PRP/nsubj+1} schläft/VB .", "Er [Pauls] schläft."),
        ("de", ANNE + "Kommen/VB {Sie/PRP/nsubj-1} .", "Kommen Sie."),
    ],
)
def test_replaced_or_glossed(language, tree, expected):
    assert Written(tree, language=language).rewritten().rpartition(". ")[2] == expected


def test_a_language_with_no_inflection_is_glossed(tmp_path):
    path = tmp_path / "language.toml"
    path.write_text('code = "it"\n[[pronouns]]\nperson = 3\nplain = "lui"\npossessive = "suo"\n')
    written = Written(PAUL + "{Lui/PRP/nsubj+1} ama/VB {suo/PRP/det+1} padre/NN/obj-2 .", language=str(path))
    assert written.rewritten() == "Paul x. Lui [Paul] ama suo [Paul] padre."
