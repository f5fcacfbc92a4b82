import pickle

from conftest import span

from corefer import Constraints


def test_explanations(en):
    text = "Mrs. Okafor thanked Mr. Brandt for his advice. She then left."
    result = pickle.loads(pickle.dumps(en.resolve(text)))
    together, apart = result.explain("Mr. Brandt", span(text, "his")), result.explain("Mr. Brandt", "She")
    assert together.together and together.score > 0 and len(together.features) == 5
    assert together.settled_by[0].startswith("link “Mr. Brandt” (20:30) and “his” (35:38), by the classifier")
    assert (apart.together, apart.sieve) == (False, "Agreement")


def test_an_explanation_names_the_unlink_that_came_first(en):
    blocked = en.resolve("Ann sold her car.", constraints=Constraints(cannot_link=[((0, 3), (9, 12))]))
    assert blocked.explain("Ann", "her").settled_by[0] == "unlink “Ann” (0:3) and “her” (9:12), by your constraint"
