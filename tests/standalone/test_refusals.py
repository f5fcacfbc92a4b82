"""Edits that are not made, or are made otherwise, though the head proposes them."""

import pytest

TRIP = ("I'm going to Lisbon next week.", "Lisbon is lovely in spring, with mild days and few crowds.")
SNOW = ("What's the weather in Denver?", "It is 3 degrees and snowing in Denver.")
CURIE = ("Who was Marie Curie?", "Marie Curie was a physicist who won two Nobel Prizes.")
SQUID = ("Tell me about octopuses.", "Octopuses have three hearts and blue blood.")
JACKET = ("Is the Patagonia Nano Puff good?", "Yes, it is light and packs small.")
TABLETS = ("Suggest a tablet for drawing.", "1. **iPad Air** – best apps\n2. **Galaxy Tab S9** – pen included")
PLANS = (
    "Compare your plans.",
    "| Plan | Price | Seats |\n|---|---|---|\n| Starter | $9 | 1 |\n| Team | $29 | 10 |\n| Enterprise | $99 | 100 |",
)
TOOLKITS = ("Which toolkits are small?", "| Feature | Svelte | Vue |\n|---|---|---|\n| Size | 2 kB | 34 kB |")


def asked(en, history, question):
    return en.standalone([("user", history[0]), ("assistant", history[1]), ("user", question)])


@pytest.mark.parametrize(
    ("history", "question"),
    [
        (TRIP, "What time is it in Sydney?"),
        (TRIP, "do you know what time it is in Sydney"),
        (SNOW, "Is it sunny in Miami?"),
        (SNOW, "Is it cold in Oslo?"),
    ],
)
def test_the_time_or_the_weather_of_another_place_is_a_complete_question(en, history, question):
    found = asked(en, history, question)
    assert (found.resolved, found.query, found.unresolved) == (question, question, False)


@pytest.mark.parametrize(
    ("history", "said"),
    [
        (CURIE, "What year is it?"),
        (SQUID, "Why is that?"),
        (SQUID, "I did not know that!"),
        (JACKET, "I had no idea about that!"),
        (TABLETS, "Those are great, thanks!"),
    ],
)
def test_a_pronoun_that_points_to_no_thing_gets_no_name(en, history, said):
    assert asked(en, history, said).resolved == said


@pytest.mark.parametrize(
    ("history", "question", "resolved"),
    [
        (SNOW, "Will it snow tomorrow?", "Will it snow tomorrow in Denver?"),
        (SNOW, "What time is it there?", "What time is it in Denver?"),
        (JACKET, "Is it warm?", "Is the Patagonia Nano Puff warm?"),
        (JACKET, "Is it easy to wash?", "Is the Patagonia Nano Puff easy to wash?"),
        (JACKET, "Is it worth it?", "Is the Patagonia Nano Puff worth it?"),
        (JACKET, "I want that.", "I want the Patagonia Nano Puff."),
        (JACKET, "I like it. Does it have a hood?", "I like it. Does the Patagonia Nano Puff have a hood?"),
        (TRIP, "Is it safe to drink the tap water?", "Is it safe to drink the tap water in Lisbon?"),
        (("Tell me about Mars.", "Mars is the fourth planet."), "Is there water?", "Is there water on Mars?"),
        (TABLETS, "The first one is too dear.", "iPad Air is too dear."),
        (PLANS, "Does the second one include SSO?", "Does Team include SSO?"),
        (TOOLKITS, "Who made the second one?", "Who made Vue?"),
    ],
)
def test_the_name_goes_where_it_belongs(en, history, question, resolved):
    assert asked(en, history, question).resolved == resolved


def test_no_item_of_a_list_is_guessed(en):
    found = asked(en, PLANS, "Is there a free trial?")
    assert (found.added, found.unresolved) == ((), True)


def test_a_choice_with_nothing_to_choose_from_is_unresolved(en):
    found = asked(en, ("Describe the oceanic crust.", "It is thin and dense."), "Which is younger?")
    assert (found.added, found.unresolved) == ((), True)


def test_a_choice_that_names_its_sides_is_complete(en):
    assert not asked(en, SQUID, "Which is cheaper, renting or buying?").unresolved


@pytest.mark.parametrize("name", ["Angela Merkel", "Queen Victoria", "Mrs. Patel"])
def test_he_gets_no_womans_name(en, name):
    history = (f"Who was {name}?", f"{name} was a famous person of the age.")
    found = asked(en, history, "Where was he born?")
    assert (found.resolved, found.unresolved) == ("Where was he born?", True)
    assert asked(en, history, "Where was she born?").resolved == f"Where was {name} born?"


def test_the_chats_own_pronoun_outweighs_a_given_name(en):
    history = ("Who was George Eliot?", "George Eliot was a novelist. She wrote seven novels.")
    assert asked(en, history, "Where was she born?").resolved == "Where was George Eliot born?"
