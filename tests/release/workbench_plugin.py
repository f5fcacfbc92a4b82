"""A plugin as docs/workbench.md shows it, and a feature that reads every attribute which that page lists."""

import corefer

ATTRIBUTES = "text head_word relation start end head sentence person possessive reflexive kind number gender".split()


@corefer.feature
def same_initial(pairs):
    return [a[0] == b[0] for a, b in zip(pairs.antecedent.text, pairs.anaphor.text)]  # noqa: B905


@corefer.sieve("negative")
def DistantIt(pairs):
    return (pairs.anaphor.head_word == "it") & (pairs.distance > 1)


@corefer.feature
def every_attribute(pairs):
    return sum((getattr(pairs.antecedent, name) == getattr(pairs.anaphor, name)).astype(int) for name in ATTRIBUTES)
