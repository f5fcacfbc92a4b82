"""What programs that follow the released manuals do."""

import importlib.metadata
import pickle

import pytest
from release_support import STORED, corefer_command, python

import corefer
from corefer import hindi

TEXT = "Ann met Bob. Ann bought a lamp. She painted the lamp."


@pytest.fixture(scope="module")
def resolver():
    """The stored model, so that new bundled weights cannot change these answers."""
    return corefer.load(STORED / "models/neural", threads=1)


@pytest.fixture(scope="module")
def result(resolver):
    return resolver.resolve(TEXT)


def lacking(thing, names):
    return [name for name in names.split() if not hasattr(thing, name)]


def test_names():
    names = (
        "Cluster Constraints CoreferError Edit Explanation InputError Mention ModelError Resolver Result Rewrite "
        "SplitAntecedent efmp feature load resolve sieve"
    )
    assert not lacking(corefer, names + " __version__") and set(names.split()) <= set(corefer.__all__)
    assert not lacking(hindi, "Demonstrative Tag annotate")


def test_errors():
    assert issubclass(corefer.InputError, corefer.CoreferError) and issubclass(corefer.InputError, ValueError)
    assert issubclass(corefer.ModelError, corefer.CoreferError)


RUN_RECIPES = """
import runpy, sys
import corefer

for name in sys.argv[1:]:
    sys.argv = ["recipe", name, "no-data", "-o", "model"]
    try:
        runpy.run_module("corefer.training.recipe", run_name="__main__")
    except (corefer.CoreferError, OSError) as error:
        print(name, "no-data" in str(error))
    except SystemExit as stop:
        print(name, "status", stop.code)
"""


def test_each_recipe_gets_as_far_as_its_data(tmp_path):
    names = ["en", "en-large", "en-fast", "en-paper", "multi", "hi"]
    *known, unknown = python("-c", RUN_RECIPES, *names, "xx", cwd=tmp_path).stdout.splitlines()
    assert known == [f"{name} True" for name in names]
    assert unknown == "xx status 2"


def test_the_command_is_installed():
    (script,) = importlib.metadata.entry_points(group="console_scripts", name="corefer")
    assert callable(script.load())
    assert corefer_command("--version").stdout == f"corefer {corefer.__version__}\n"


def test_result(result):
    assert isinstance(result, corefer.Result) and result.text == TEXT
    assert result.spans == [[(0, 3), (13, 16), (32, 35)], [(24, 30), (44, 52)]]
    assert list(result.split_antecedents) == []
    assert result.resolved == "Ann met Bob. Ann bought a lamp. Ann painted the lamp."
    assert result.chunks([(32, 53)], min_confidence=0)[0].startswith("Ann painted")
    assert "Ann" in result.to_html() and "<iframe" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).spans == result.spans


def test_cluster_and_mention(result):
    cluster = result.clusters[0]
    assert isinstance(cluster, corefer.Cluster) and (cluster.name, cluster.main.text) == ("Ann", "Ann")
    assert list(cluster) == list(cluster.mentions) and len(cluster) == 3
    she = cluster.mentions[2]
    assert isinstance(she, corefer.Mention) and 0 < she.confidence <= 1 and isinstance(she.reason, str)
    assert (she.start, she.end, she.span, she.text, she.head, she.words) == (32, 35, (32, 35), "She", (32, 35), (9, 10))
    described = (she.kind, she.number, she.gender, she.person, she.semantic_class, she.speaker)
    assert described == ("pronoun", "singular", "feminine", 3, "person", "")
    assert [f"{cluster.main.kind}" for cluster in result.clusters] == ["name", "nominal"]


def test_split_antecedent():
    pair = corefer.SplitAntecedent(anaphor="they", antecedents=("Clara", "Jonas"))
    assert (pair.anaphor, pair.antecedents) == ("they", ("Clara", "Jonas"))


def test_explanation(result):
    first, _, she = result.clusters[0]
    for a, b in ((first, she), ((0, 3), (32, 35)), ("Ann", "She")):
        explanation = result.explain(a, b)
        assert isinstance(explanation, corefer.Explanation) and explanation.together
        assert not lacking(explanation, "sieve score features settled_by text")
    assert result.explain((0, 3), (13, 16)).sieve == "SameNE"


def test_rewrite_and_edit(result):
    rewrite = result.rewrite(min_confidence=0)
    assert isinstance(rewrite, corefer.Rewrite) and str(rewrite) == rewrite.text == result.resolved
    assert (rewrite.to_rewritten(36), rewrite.to_original(36)) == (36, 36)
    (edit,) = rewrite.edits
    start, end, replacement, new_start, new_end = edit
    five = (32, 35, "Ann", 32, 35)
    assert isinstance(edit, corefer.Edit) and (start, end, replacement, new_start, new_end) == five
    assert (edit.start, edit.end, edit.replacement, edit.new_start, edit.new_end) == five
    assert len(edit) == 5 and tuple(edit[k] for k in range(5)) == five and (edit[-1], edit[:2]) == (35, (32, 35))
    assert edit._replace(replacement="Eve").confidence == edit.confidence < 1
    assert edit._replace(confidence=0.5).to_dict() == edit.to_dict() | {"confidence": 0.5}


def test_resolver(resolver, result):
    assert isinstance(resolver, corefer.Resolver)
    assert [one.spans for one in resolver.pipe([TEXT, ""])] == [result.spans, []]
    assert corefer.resolve(TEXT, model=STORED / "models/neural").spans == result.spans
    words = resolver.resolve_words([["Ann", "left", "."], ["She", "smiled", "."]], speakers=[["A"] * 3, ["B"] * 3])
    assert words.text == "Ann left . She smiled ."
    for turns in ([("A", "Ann left."), ("B", "Bob left.")], [{"role": "user", "content": "Ann left.\nBob left."}]):
        assert resolver.resolve_turns(turns).text == "Ann left.\nBob left."
    assert resolver.resolve(TEXT, speakers=[(0, len(TEXT), "Zoe")]).clusters[0].main.speaker == "Zoe"


def test_constraints(resolver):
    ann, bob, she = (0, 3), (8, 11), (32, 35)
    known = corefer.Constraints(must_link=[(bob, she)], cannot_link=[(ann, she)], mentions=[ann], detect=False)
    assert resolver.resolve(TEXT, constraints=known).spans == [[bob, she]]
    assert bob in resolver.resolve(TEXT, constraints=corefer.Constraints(aliases=[["Ann", "Bob"]])).spans[0]
    assert not lacking(known, "aliases must_link cannot_link mentions detect")


def test_efmp():
    pairs = [("Alice", "Zoe", False, 0.9), ("Alice", "her", True, 0.8), ("Zoe", "her", True, 0.6)]
    assert corefer.efmp(pairs) == [["Alice", "her"], ["Zoe"]]


@pytest.mark.parametrize("decoder", ["efmp", "best-link", "first-link", "ilp"])
def test_names_of_sieves_and_decoders(decoder):
    sieves = (
        "Expletive Span Agreement Syntax SpeakerAliasProFalse Pronouns SpeakerAliasPro SpeakerAliasNE SameNE "
        "PronounAgreement Relatives ProNonpro ProNonproAsPrinted DistantPro DistantNP DistantNE"
    )
    assert corefer.load(STORED / "models/neural", sieves=sieves.split(), decoder=decoder, threads=1).resolve(TEXT).spans


def test_hindi():
    found, *_ = hindi.annotate("इस घटना के बाद वह घर गया।")
    assert isinstance(found, hindi.Demonstrative) and (found.start, found.end, found.tag.pattern) == (0, 2, "घटना")
    assert not lacking(found, "case rule confidence antecedent")
    tag = hindi.Tag.parse("P,D,D,A,R,M,N,इस,_,_,act")
    assert (str(tag), tag.letters, str(hindi.Tag.parse("DPDARHN"))) == (
        "P,D,D,A,R,M,N,इस,_,_,act",
        "PDDARMN",
        "DPDARHN",
    )
    assert (tag.pronoun, tag.pattern, tag.marker, tag.category) == ("इस", None, None, "act")
    members = {
        "distance": "PROXIMAL=P DISTAL=D",
        "deixis": "PRONOUN=P DEMONSTRATIVE=D ZERO=Z",
        "recoverability": "DIRECT=D INDIRECT=I NON_RECOVERABLE=N NOT_APPLICABLE=0",
        "direction": "ANAPHORIC=A CATAPHORIC=C NOT_APPLICABLE=0",
        "phoric_type": "REFERENTIAL=R SUBSTITUTIONAL=S NOT_APPLICABLE=0",
        "function": "MODIFIER=M HEAD=H NOT_APPLICABLE=0",
        "antecedent_type": "NOMINAL=N PROPOSITIONAL=P CLAUSAL=C ADJECTIVAL=J NONE=O",
    }
    for field, released in members.items():
        assert set(released.split()) <= {f"{member.name}={member.value}" for member in type(getattr(tag, field))}


def test_spacy_components(result):
    import spacy

    from corefer import neuralcoref
    from corefer.fastcoref import spacy_component  # noqa: F401

    (entry,) = importlib.metadata.entry_points(group="spacy_factories", name="corefer")
    assert callable(entry.load())
    model = str(STORED / "models/neural")
    for factory, config in (("corefer", {"model": model}), ("fastcoref", {"model_path": model, "device": "cpu"})):
        nlp = spacy.blank("en")
        nlp.add_pipe(factory, config=config)
        doc = nlp(TEXT)
        assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ann", "Ann", "She"]
        assert doc._.coref_clusters == result.spans and doc[0]._.coref_clusters == result.spans[:1]
        assert (doc._.coref_names[0], doc._.resolved_text) == ("Ann", result.resolved)
    doc = neuralcoref.add_to_pipe(spacy.blank("en"), greedyness=0.5)("Ann sold her car.")
    assert doc._.has_coref and doc._.coref_resolved and doc[2]._.in_coref and doc[2:3]._.is_coref
    assert doc[2:3]._.coref_cluster.main.text == "Ann" and not lacking(doc._.coref_clusters[0], "i main mentions")


def test_fastcoref(result):
    from corefer.fastcoref import FCoref

    (predicted,) = FCoref(str(STORED / "models/neural"), device="cpu").predict(texts=[TEXT])
    assert predicted.get_clusters(as_strings=False) == result.spans
    assert predicted.get_clusters()[0] == ["Ann", "Ann", "She"]
    assert predicted.get_logit(span_i=(13, 16), span_j=(32, 35)) > predicted.get_logit((24, 30), (32, 35))
