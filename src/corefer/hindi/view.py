"""An annotated text, as the viewer shows it."""

from corefer.core.document import Span
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.viewer.view import Mark, View, mark, name_of


def _marked(found: Demonstrative, entity: int) -> Mark:
    marked = mark(
        (found.start, found.end), entity, flag=" ".join(filter(None, [found.tag.letters, found.tag.category]))
    )
    marked["details"] = [*found.tag.spelled_out(), *([("Case", found.case)] if found.case else [])]
    marked["technical"] = f"{found.tag}, by the rule “{found.rule}”" if found.rule else str(found.tag)
    marked["confidence"] = found.confidence
    if found.antecedent:
        marked["antecedent"] = found.antecedent
    return marked


def view(annotated: Annotated) -> View:
    """Each demonstrative, with its tag beside it, shares an entity with its antecedent."""
    entity_of: dict[Span, int] = {}
    own = {(found.start, found.end) for found in annotated.demonstratives}
    marks = []
    for found in annotated.demonstratives:
        target = found.antecedent or (found.start, found.end)
        if target not in entity_of:
            entity_of[target] = len(entity_of)
            if target not in own:
                marks.append(mark(target, entity_of[target], "An antecedent."))
        marks.append(_marked(found, entity_of[target]))
    return {
        "title": annotated.record.name,
        "text": annotated.text,
        "entities": [name_of(annotated.text, [span]) for span in entity_of],
        "marks": marks,
        "language": "hi",
        "read_only": True,
    }
