"""A story's characters, as a result gives them."""

import pytest
from conftest import span

import corefer

WEATHER = "The rain fell. The river rose. A cart passed. The mill stood still. Night came. The lamps were lit.\n\n"
SCENES = [
    "Nora Fenwick kept the accounts of the mill. Miss Abbott had taught her to add.",
    "Nora walked to the village with Miss Abbott, and Mr. Fenwick stayed at home.",
    '"Good morning, Miss Fenwick," said the baker.',
    "Mrs. Fenwick was ill that winter. Mr. Fenwick sent for Miss Abbott.",
    "Nora wrote to Miss Abbott. Mrs. Fenwick read the letter to Mr. Fenwick.",
    "Poor Miss Abbott could not come. Mrs. Fenwick wept, and Nora made the tea.",
    "A parcel came for Miss Fenwick.",
]
STORY = f"\n\n{WEATHER}".join(SCENES)


@pytest.fixture(scope="module", params=["en", "en-fast"])
def resolver(request):
    return corefer.load(request.param, threads=1)


def names(result):
    found = [{mention.text for mention in cluster if mention.kind == "name"} for cluster in result.clusters]
    return [one for one in found if one]


def test_each_character_is_whole_and_unmixed(resolver, request):
    if resolver.spec.model == "en-fast":
        reason = "it takes Nora for Mrs. Fenwick"
        request.applymarker(pytest.mark.xfail(strict=True, reason=reason, raises=AssertionError))
    result = resolver.resolve(STORY)
    nora, teacher, *parents = names(result)
    assert nora == {"Nora Fenwick", "Nora", "Miss Fenwick"}
    assert teacher == {"Miss Abbott", "Poor Miss Abbott"}
    assert parents == [{"Mr. Fenwick"}, {"Mrs. Fenwick"}]
    assert "SameCharacter" in str(result.explain("Nora", "Miss Fenwick"))
    assert result.explain("Nora Fenwick", "Miss Abbott").sieve == "OtherCharacter"


def test_the_author_is_not_the_character_of_that_given_name(resolver):
    result = resolver.resolve(f"The Mill\n\nBy Nora Blake\n\n{WEATHER}{STORY}")
    assert {"Nora Fenwick", "Nora", "Miss Fenwick"} in names(result)


def test_a_description_that_keeps_speaking_is_kept_from_the_named(en):
    talk = "\n\n".join(['"Is it far?" said the sailor.', '"Not very," said Mr. Fenwick.'] * 5)
    result = en.resolve(f"{STORY}\n\n{WEATHER}{talk}")
    assert result.explain("Miss Abbott", "the sailor").sieve == "OtherCharacter"


def test_merging_keeps_a_character_whole_under_her_usual_name(resolver):
    letter = "Nora Jane Fenwick signed the letter."
    text = "\n\n".join([STORY, letter, *["Nora sat down."] * 10])
    nora = max(corefer.merge_entities([resolver.resolve(text)]), key=lambda entity: len(entity.mentions))
    assert nora.name == "Nora Fenwick" and {"Nora", "Nora Jane Fenwick", "Miss Fenwick"} <= {*nora.aliases}


def test_the_callers_constraints_outrank_the_names():
    nora, miss, teacher = (span(STORY, words) for words in ("Nora Fenwick", "Miss Fenwick", "Miss Abbott"))
    given = corefer.Constraints(cannot_link=[(nora, miss)], must_link=[(nora, teacher)])
    result = corefer.resolve(STORY, model="en-fast", constraints=given)
    assert result.explain(nora, teacher).together and not result.explain(nora, miss).together


def test_a_model_without_the_sieve_for_names_sorts_none():
    result = corefer.load("en-fast", sieves=["Span"], threads=1).resolve(STORY)
    assert [sieve.name for sieve in result.linked.evidence.sieves] == ["Span"]
