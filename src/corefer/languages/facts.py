"""What a language file can say. Each field is a key of that file; docs/languages.md describes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Number = Literal["", "singular", "plural"]
Gender = Literal["", "masculine", "feminine", "neuter"]
Role = Literal["plain", "possessive", "independent", "reflexive", "demonstrative"]
Forms = frozenset[str]
Table = Mapping[str, str]


class Pronoun(NamedTuple):
    """`group` numbers the paradigm, from 1: *he*, *him* and *his* share one. "" is an unknown value."""

    group: int
    person: int
    number: Number
    gender: Gender
    role: Role  # an independent pronoun is a possessive with no noun, as *hers* is


@dataclass(frozen=True)
class Agreement:
    """How far a pronoun's form tells what it can refer to."""

    natural_gender: bool = False  # a masculine or feminine pronoun is a person
    strict_number: bool = False  # a singular pronoun never takes a plural noun
    gender_from_verb: bool = False  # a pronoun with no gender of its own takes its verb's


@dataclass(frozen=True)
class Words:
    """Word lists. All but `abbreviations` are in lower case, to be compared with `Document.lower`."""

    # Splitting text
    abbreviations: Forms = Forms()
    bound_prefixes: Forms = Forms()
    clitics: Forms = Forms()
    elisions: Forms = Forms()
    enclitics: Forms = Forms()
    enclitic_hosts: Forms = Forms()
    fused: Forms = Forms()
    unsplit: Forms = Forms()
    unspaced_scripts: Forms = Forms()
    verbs_after_names: Forms = Forms()

    # Reading documents
    common: Forms = Forms()
    compound_parts: Forms = Forms()
    acronyms: Forms = Forms()
    free_pronouns: Forms = Forms()
    styles_of_address: Forms = Forms()
    field_labels: Forms = Forms()
    speaker_roles: Forms = Forms()
    defining_words: Forms = Forms()
    defining_verbs: Forms = Forms()
    party_openers: Forms = Forms()
    defining_copulas: Forms = Forms()
    section_headings: Forms = Forms()

    # Noun phrases
    definite: Forms = Forms()
    indefinite: Forms = Forms()
    demonstrative: Forms = Forms()
    proximal: Forms = Forms()
    quantifiers: Forms = Forms()
    vague_numbers: Forms = Forms()
    partitives: Forms = Forms()
    indefinite_pronouns: Forms = Forms()
    emphatic_possessives: Forms = Forms()
    question_words: Forms = Forms()
    ordering_nouns: Forms = Forms()
    day_adverbs: Forms = Forms()
    collectives: Forms = Forms()
    possessive_markers: Forms = Forms()
    conjunctions: Forms = Forms()
    disjunctions: Forms = Forms()
    prepositions: Forms = Forms()
    genitive_prepositions: Forms = Forms()
    name_particles: Forms = Forms()
    relativisers: Forms = Forms()
    units: Forms = Forms()
    company_suffixes: Forms = Forms()
    generations: Forms = Forms()
    place_words: Forms = Forms()
    named_places: Forms = Forms()
    name_participles: Forms = Forms()
    possessive_names: Forms = Forms()
    institution_words: Forms = Forms()
    outside_mentions: Forms = Forms()

    # People and pronouns
    titles: Forms = Forms()
    roles: Forms = Forms()
    role_modifiers: Forms = Forms()
    otherness: Forms = Forms()
    disclaimers: Forms = Forms()
    given_name_titles: Forms = Forms()
    marital_titles: Forms = Forms()
    wife_titles: Forms = Forms()
    compass_words: Forms = Forms()
    masculine: Forms = Forms()
    feminine: Forms = Forms()
    speech_verbs: Forms = Forms()
    tag_verbs: Forms = Forms()
    tag_particles: Forms = Forms()
    naming_verbs: Forms = Forms()
    source_openers: Forms = Forms()
    addressee_prepositions: Forms = Forms()
    introductions: Forms = Forms()
    assistant_roles: Forms = Forms()
    firm_openers: Forms = Forms()
    workplace_prepositions: Forms = Forms()
    own_nouns: Forms = Forms()
    argument_prepositions: Forms = Forms()
    object_or_possessive: Forms = Forms()
    place_adverbs: Forms = Forms()
    impersonal_pronouns: Forms = Forms()
    impersonal_predicates: Forms = Forms()
    unnamed_pronouns: Forms = Forms()
    polite_pronouns: Forms = Forms()
    greetings: Forms = Forms()
    number_from_tags: Forms = Forms()


@dataclass(frozen=True)
class Tables:
    tags: Table = field(default_factory=dict)
    morphology: Table = field(default_factory=dict)
    heads: Table = field(default_factory=dict)
    relations: Table = field(default_factory=dict)
