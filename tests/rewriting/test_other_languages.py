"""A pronoun is replaced only where the language's inflection makes that safe, and is glossed otherwise."""

import pytest
from written import Written

PAUL, ANNE = "{Paul/NNP/nsubj+1} x/VB . ", "{Anne/NNP/nsubj+1} x/VB . "
KINGS, KIDS = "{Los/DT/det+1 reyes/NNS} . ", "{Die/DT/det+1 Kinder/NNS/nsubj+1} x/VB . "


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
        ("de", ANNE + "{Sie/PRP/nsubj+1} können/VB gehen/VB/xcomp-1 .", "Sie [Anne] können gehen."),
        ("de", ANNE + "{Sie/PRP/nsubj+1} erschien/VB .", "Anne erschien."),
        ("de", ANNE + "Weil/IN/mark+2 {sie/PRP/nsubj+1} gehen/VB will/VB/aux-1 .", "Weil Anne gehen will."),
        ("de", "{Anne/NNP/nsubj+1} sah/VB <Paul/NNP/obj-1> . {Sie/PRP/nsubj+1} lachten/VB .", "Sie lachten."),
        ("nl", ANNE + "{Ze/PRP/nsubj+1} slapen/VB .", "Ze [Anne] slapen."),
        ("nl", ANNE + "{Ze/PRP/nsubj+1} verdween/VB .", "Anne verdween."),
        ("pt", ANNE + "{Ela/PRP/nsubj+1} dorme/VB .", "Anne dorme."),
        ("pt", "{O/DT/det+1 rei/NN} . Fale/VB com/IN/case+1 {ele/PRP/obl-2} .", "Fale com o rei."),
        ("pt", "{O/DT/det+1 rei/NN} . Reze/VB por/IN/case+1 {ele/PRP/obl-2} .", "Reze por ele [o rei]."),
        ("pt", PAUL + "Fale/VB {dele/PRP/obl-1} .", "Fale dele [Paul]."),
        ("pt", PAUL + "{Ele/PRP/nsubj+2} mesmo/JJ/amod-1 dorme/VB .", "Ele [Paul] mesmo dorme."),
        ("it", ANNE + "{Lei/PRP/nsubj+1} dorme/VB .", "Anne dorme."),
        ("it", ANNE + "Parlo/VB con/IN/case+1 {Lei/PRP/obl-2} .", "Parlo con Lei."),
        ("it", PAUL + "Parlo/VB di/IN/case+1 {lui/PRP/obl-2} .", "Parlo di Paul."),
        ("it", PAUL + "Voto/VB contro/IN/case+2 di/IN/case+1 {lui/PRP/obl-3} .", "Voto contro di lui [Paul]."),
        ("it", "{Il/DT/det+1 re/NN} . Parlo/VB di/IN/case+1 {lui/PRP/obl-2} .", "Parlo di lui [il re]."),
        ("it", PAUL + "Eva/NNP/nsubj+2 {lo/PRP/obj+1} vede/VB .", "Eva lo [Paul] vede."),
        ("it", "{I/DT/det+1 re/NNS} . {Loro/PRP/nsubj+1} dormono/VB .", "I re dormono."),
        ("it", "{I/DT/det+1 re/NNS} . Il/DT/det+2 {loro/PRP/det+1} cane/NN .", "Il loro [i re] cane."),
        ("ru", "{Иван/NNP/nsubj+1} пришёл/VB . {Он/PRP/nsubj+1} спит/VB .", "Иван спит."),
        ("ru", "{Книга/NN/nsubj+1} упала/VB . Где/RB {она/PRP/nsubj-1} .", "Где книга."),
        ("ru", "{Иван/NNP/nsubj+1} пришёл/VB . Позови/VB {его/PRP/obj-1} .", "Позови его [Иван]."),
        ("ru", "Вижу/VB {Анну/NNP/obj-1} . {Она/PRP/nsubj+1} спит/VB .", "Она [Анну] спит."),
        ("ru", "{Ивана/NNP/nsubj+1} позвали/VB . {Он/PRP/nsubj+1} спит/VB .", "Он [Ивана] спит."),
        ("zh", "{李娜/NNP} . {她/PRP/nsubj+1} ~说/VB .", "李娜说."),
        ("zh", "{李娜/NNP} . {她/PRP/nmod+2} ~的/IN/case-1 ~书/NN .", "李娜的书."),
        ("zh", "{李娜/NNP} . {她/PRP/nmod+1} ~妈妈/NN .", "她 [李娜]妈妈."),
        ("zh", "{一本书/NN} . {它/PRP/nsubj+1} ~好/JJ .", "它 [一本书]好."),
        ("ja", "{田中/NNP} . {彼/PRP/nsubj+2} ~は/IN/case-1 ~来た/VB .", "田中は来た."),
        ("ja", "{田中/NNP} . 僕/PRP/nmod+2 ~の/IN/case-1 {~彼女/PRP} .", "僕の彼女."),
        ("zh", "{教授/NN/appos+1 ~陈建国/NNP} . {他/PRP/nsubj+1} ~说/VB .", "陈建国说."),
        ("ru", "Министр/NN/nsubj+2 {Соколов/NNP/appos-1} пришёл/VB . {Он/PRP/nsubj+1} спит/VB .", "Соколов спит."),
        # A pronoun that is counted, or that a clitic doubles.
        ("es", KINGS + "Todos/DT/det+1 {ellos/PRP/nsubj+1} duermen/VB .", "Todos ellos [los reyes] duermen."),
        ("es", KINGS + "{Ellos/PRP/nsubj+2} dos/CD/nummod-1 duermen/VB .", "Ellos [los reyes] dos duermen."),
        ("es", KINGS + "Dos/CD/nsubj+3 de/IN/case+1 {ellos/PRP/nmod-2} duermen/VB .", "Dos de los reyes duermen."),
        ("es", ANNE + "{Le/PRP/iobj+1} habló/VB a/IN/case+1 {ella/PRP/obl-2} .", "Le habló a Anne."),
        ("es", ANNE + "{La/PRP/obj+1} miró/VB a/IN/case+1 {ella/PRP/obj-2} .", "La miró a ella [Anne]."),
        ("de", KIDS + "{Sie/PRP/nsubj+2} beide/DT/det-1 lachen/VB .", "Sie [die Kinder] beide lachen."),
        ("de", KIDS + "Aßen/VB {sie/PRP/nsubj-1} drei/CD/nummod+1 Eier/NNS/obj-3 .", "Aßen die Kinder drei Eier."),
        # A conjunction that follows the sound of the name.
        ("es", "{Inés/NNP} . Juan/NNP y/CC/cc+1 {ella/PRP/conj-2} .", "Juan e Inés."),
        ("es", "{Olga/NNP} . Juan/NNP o/CC/cc+1 {ella/PRP/conj-2} .", "Juan u Olga."),
        # The polite "you".
        ("it", ANNE + "Gentile/JJ/amod+1 [signora/NN] , {lei/PRP/nsubj+1} dorme/VB .", "Gentile signora, lei dorme."),
        ("es", ANNE + "[Usted/PRP/nsubj+1] trae/VB {su/PRP/det+1} carné/NN/obj-2 .", "Usted trae su carné."),
        ("es", ANNE + "[Eva/NNP/nsubj+1] trae/VB {su/PRP/det+1} carné/NN/obj-2 .", "Eva trae su [Anne] carné."),
        ("de", ANNE + "Hallo/UH [Herr/NN Ott/NNP/flat-1] . {Ihr/PRP/det+1} Paket/NN .", "Ihr Paket."),
        ("de", ANNE + "Da/RB [Herr/NN Ott/NNP/flat-1] . {Ihr/PRP/det+1} Paket/NN .", "Ihr [Anne] Paket."),
        # A German gloss is in the nominative, where that is certain.
        ("de", "{den/DT/det+2 alten/JJ/amod+1 Mann/NN} . Hilf/VB {ihm/PRP/obj-1} .", "Hilf ihm [der alte Mann]."),
        ("de", "{der/DT/det+1 Regierung/NN} . Hilf/VB {ihr/PRP/obj-1} .", "Hilf ihr [die Regierung]."),
        ("de", "{dem/DT/det+1 Kind/NN} . Hilf/VB {ihm/PRP/obj-1} .", "Hilf ihm [Kind]."),
        ("de", "{den/DT/det+1 Wagen/NN} . Hol/VB {ihn/PRP/obj-1} .", "Hol ihn [den Wagen]."),
        # Impersonal pronouns, though a model links them.
        ("fr", PAUL + "{Il/PRP/nsubj+1} pleut/VB .", "Il pleut."),
        ("de", "{Das/DT/det+1 Kind/NN} . {Es/PRP/nsubj+1} regnet/VB .", "Es regnet."),
        ("de", "{Das/DT/det+1 Kind/NN} . {Es/PRP/nsubj+1} lacht/VB .", "Es [das Kind] lacht."),
        ("de", "{Das/DT/det+1 Buch/NN} . Eva/NNP/nsubj+1 gab/VB {es/PRP/obj-1} .", "Eva gab es [das Buch]."),
        ("nl", "{Het/DT/det+1 kind/NN} . {Het/PRP/nsubj+1} regent/VB .", "Het regent."),
        ("en", "{The/DT/det+1 car/NN} . {It/PRP/expl+1} helps/VB to/IN/mark+1 walk/VB/csubj-2 .", "It helps to walk."),
        ("sv", PAUL + "{Det/PRP/expl+1} regnar/VB .", "Det regnar."),
        # Languages with no file.
        ("pl", ANNE + "{Ona/PRP/nsubj+1} śpi/VB .", "Ona [Anne] śpi."),
        ("pl", ANNE + "{Ja/PRP/nsubj+1} śpię/VB .", "Ja śpię."),
        ("pl", ANNE + "Myje/VB {się/PRP/obj-1} .", "Myje się."),
        ("pl", "{Anne/NNP} {która/WP/nsubj+1} śpi/VB/acl:relcl-2 .", "Anne która śpi."),
        ("sv", PAUL + "{Hans/DT/nmod:poss+1} hund/NN .", "Hans [Paul] hund."),
        ("sv", PAUL + "{Mannen/NN/nsubj+1} sover/VB .", "Mannen sover."),
    ],
)
def test_replaced_or_glossed(language, tree, expected):
    assert Written(tree, language=language).rewritten().rpartition(". ")[2] == expected


def test_a_language_with_no_inflection_is_glossed(tmp_path):
    path = tmp_path / "language.toml"
    path.write_text('code = "ca"\n[[pronouns]]\nperson = 3\nplain = "ell"\npossessive = "son"\n')
    written = Written(PAUL + "{Ell/PRP/nsubj+1} estima/VB {son/PRP/det+1} pare/NN/obj-2 .", language=str(path))
    assert written.rewritten() == "Paul x. Ell [Paul] estima son [Paul] pare."
