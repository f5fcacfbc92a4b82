"""A user's corpus, made ready for any kind of training."""

import logging
import random
from collections.abc import Sequence
from fnmatch import fnmatch

from corefer.core.document import Document
from corefer.errors import InputError
from corefer.formats.raw import in_words
from corefer.languages.language import Language, language_for, load_language
from corefer.text.detection import detect_language

log = logging.getLogger(__name__)
_DOCUMENTS_READ, _WORDS_READ = 20, 500  # to tell the language
_HELD_OUT_SHARE = 0.2


def corpus_language(documents: Sequence[Document], given: str = "") -> Language:
    """The language that the user names, by code or file; else that of the words; else, if that is unsure, English."""
    spread = documents[:: len(documents) // _DOCUMENTS_READ + 1]
    found = detect_language("\n".join(" ".join(document.words[:_WORDS_READ]) for document in spread))
    if given:
        language = load_language(given)
        if found and language.is_bundled and found.code != language.code:
            log.warning("The corpus looks like %s, but is read as %r, as --language says", found.name, given)
        return language
    if found is None:
        log.warning("The corpus's language is unsure, so it is read as English; --language names another")
        return load_language("en")
    language = language_for(found.code)
    log.info("The corpus is in %s", found.name)
    if not language.is_bundled:
        log.warning("corefer knows no %s pronouns or articles; give them in a file with --language", found.name)
    return language


def check_names(documents: Sequence[Document]) -> None:
    """Two of one name are mostly two saves of one text, which may contradict each other."""
    named: dict[str, Document] = {}
    for document in documents:
        first = named.setdefault(document.name, document)
        if first is not document:
            raise InputError(f"{document.where()} has the name of {first.where()}; delete one, or rename it")


def has_trees(documents: Sequence[Document]) -> bool:
    return all(document.heads or document.parse_bits for document in documents if document.words)


def _marks_coreference(document: Document) -> bool:
    return any(len(cluster) > 1 for cluster in document.clusters)


def held_out_split(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Those to train on, and a fifth to score on. Both parts mark some coreference."""
    check_names(documents)  # the two might land on different sides
    marked = [number for number, document in enumerate(documents) if _marks_coreference(document)]
    if len(marked) < 2:
        raise InputError(
            f"{documents[0].where()}: training needs two or more documents that mark coreference, so that one can be "
            "held out to score the result; add some, or name other documents with --dev"
        )
    held_out = set(random.Random(seed).sample(marked, max(round(_HELD_OUT_SHARE * len(marked)), 1)))
    kept = [document for number, document in enumerate(documents) if number not in held_out]
    return kept, [documents[number] for number in sorted(held_out)]


def annotated_documents(
    documents: Sequence[Document], language: Language, exclude: Sequence[str] = ()
) -> list[Document]:
    """`exclude` holds patterns for the names of documents to leave out."""
    wanted = [document for document in documents if not any(fnmatch(document.name, pattern) for pattern in exclude)]
    check_names(wanted)
    if not any(map(_marks_coreference, wanted)):
        raise InputError(
            f"{documents[0].where()}: no document here marks coreference, so there is nothing to learn or score"
        )
    return [in_words(document, language) for document in wanted]
