"""Moved."""

from corefer.formats.conll2012 import to_conll2012  # noqa: F401
from corefer.formats.conllu import to_conllu  # noqa: F401
from corefer.formats.e2e import e2e_record, word_clusters  # noqa: F401
from corefer.formats.jsonl import json_line  # noqa: F401
from corefer.formats.spans import without_crossing  # noqa: F401
