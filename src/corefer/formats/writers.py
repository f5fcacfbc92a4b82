"""Writing a document as CorefUD, CoNLL-2012 or e2e-coref. In its own format, only its coreference changes."""

import json
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from corefer.core.document import Document, Marked
from corefer.errors import InputError
from corefer.formats import conll2012, conllu
from corefer.formats.brackets import Bracket, chunks
from corefer.text.anchors import syntactic_head

_COREFERENCE_KEYS = ("Entity=", "SplitAnte=", "Bridge=")


def _distinct(document: Document) -> Iterator[tuple[int, Marked]]:
    seen = set()
    for number, cluster in enumerate(document.clusters):
        for mention in cluster:
            if mention.identity not in seen:
                seen.add(mention.identity)
                yield number, mention


def losses(document: Document, form: str) -> list[str]:
    """What a format cannot hold of this document's coreference."""
    total = sum(map(len, document.clusters))
    counts = {"repeated mentions are written once": total - sum(1 for _ in _distinct(document))}
    if form != "conllu":
        irregular = sum(bool(mention.nodes) for cluster in document.clusters for mention in cluster)
        counts["mentions with gaps or empty nodes become plain spans, or are left out if they hold no word"] = irregular
        counts["split antecedents are left out"] = len(document.split_antecedents)
    return [f"{document.where()}: {count} {what}" for what, count in counts.items() if count]


def _plain_spans(document: Document) -> dict[tuple[int, int], int]:
    spans: dict[tuple[int, int], int] = {}
    for number, mention in _distinct(document):
        if mention.end > mention.start:
            spans.setdefault((mention.start, mention.end), number)
    return spans


def _crossing(spans: Iterable[tuple[float, float]]) -> set[tuple[float, float]]:
    """Brackets pair up innermost first, so two mentions of one entity may nest or touch, but not cross."""
    crossing, open_until = set(), [math.inf]
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_until[-1] <= first:
            open_until.pop()
        if open_until[-1] < last:
            crossing.add((first, last))
        else:
            open_until.append(last)
    return crossing


def without_crossing(clusters: Iterable[Sequence[Marked]]) -> list[list[Marked]]:
    kept = []
    for cluster in clusters:
        crossing = _crossing((m.start, m.end - 1) for m in cluster)
        kept.append([m for m in cluster if (m.start, m.end - 1) not in crossing])
    return kept


def _check_nesting(document: Document, brackets: list[Bracket]) -> None:
    for _, alike in groupby(sorted(brackets, key=lambda b: b.label), key=lambda b: b.label):
        if crossing := _crossing((b.first, b.last) for b in alike):
            raise InputError(
                f"{document.where(min(crossing)[0])}: two mentions of one entity cross, which brackets cannot mark"
            )


def _cell(column: Sequence[str], word: int, blank: str) -> str:
    return ("_".join(column[word].split()) if column else "") or blank


def _new_conllu_lines(document: Document) -> tuple[list[str], dict[float, int]]:
    lines: list[str] = [f"# newdoc id = {' '.join(document.name.split())}"]
    rows: dict[float, int] = {}
    offsets, paragraphs = document.with_text().offsets, set(document.paragraph_starts)
    for number, (start, end) in enumerate(document.sentences, 1):
        touching = [word + 1 < len(offsets) and offsets[word][1] == offsets[word + 1][0] for word in range(start, end)]
        forms = [" ".join(word.split()) or "_" for word in document.words[start:end]]
        lines += ["# newpar"] * (start in paragraphs)
        lines.append(f"# sent_id = {'_'.join(document.name.split())}-{number}")
        if document.speakers and document.speakers[start]:
            lines.append(f"# speaker = {' '.join(document.speakers[start].split())}")
        lines.append(
            "# text = " + "".join(form + " " * (not touch) for form, touch in zip(forms, touching, strict=True)).strip()
        )
        for word in range(start, end):
            tags = [
                _cell(column, word, "_")
                for column in (document.lemmas, document.tags, document.fine_tags, document.morphology)
            ]
            head = str(max(document.heads[word] - start + 1, 0)) if document.heads else "_"
            misc = "SpaceAfter=No" if touching[word - start] else "_"
            rows[word] = len(lines)
            lines.append(
                "\t".join(
                    [
                        str(word - start + 1),
                        forms[word - start],
                        *tags,
                        head,
                        _cell(document.relations, word, "_"),
                        "_",
                        misc,
                    ]
                )
            )
        lines.append("")
    return lines, rows


def _entity_brackets(
    document: Document, ids: Sequence[str], fields: Sequence[str], positions: list[float]
) -> list[Bracket]:
    brackets = []
    for number, mention in _distinct(document):
        nodes = (
            mention.nodes or positions[bisect_left(positions, mention.start) : bisect_right(positions, mention.end - 1)]
        )
        head = mention.head
        if head is None:
            head = (
                syntactic_head(document, mention.start, mention.end)
                if document.heads and not mention.nodes
                else nodes[0]
            )
        runs = [
            list(run)
            for _, run in groupby(enumerate(nodes), key=lambda item: bisect_left(positions, item[1]) - item[0])
        ]
        for part, run in enumerate(runs, 1):
            label = ids[number] + (f"[{part}/{len(runs)}]" if len(runs) > 1 else "")
            values = (
                dict(mention.attributes) | dict.fromkeys(conllu.ID_FIELDS, label) | {"head": str(nodes.index(head) + 1)}
            )
            opener = "-".join(values.get(name, "") for name in fields).rstrip("-")
            brackets.append(Bracket(run[0][1], run[-1][1], label, opener))
    return brackets


def to_conllu(document: Document, ordinal: int) -> str:
    """`ordinal` keeps new entity ids unique across the documents of a file."""
    source = document.source if document.source and document.source.format == "conllu" else None
    lines, rows = (list(source.lines), source.rows) if source else _new_conllu_lines(document)
    kept = bool(source and source.entity_fields)
    fields = source.entity_fields if source and kept else conllu.DEFAULT_FIELDS
    ids = document.cluster_ids if kept else [f"d{ordinal}.e{number}" for number in range(1, len(document.clusters) + 1)]
    brackets = _entity_brackets(document, ids, fields, sorted(rows))
    _check_nesting(document, brackets)
    cells = chunks(brackets)
    for position, row in rows.items():
        columns = conllu.columns(lines[row])
        misc = [
            item
            for item in columns[9].split("|")
            if item != "_" and not item.startswith("Entity=" if kept else _COREFERENCE_KEYS)
        ]
        if position in cells:
            misc.insert(sum(item.lower() < "entity" for item in misc), "Entity=" + "".join(cells[position]))
        lines[row] = "\t".join([*columns[:9], "|".join(misc) or "_"])
    comments = [(comment[1].lower() if (comment := conllu.COMMENT.match(line)) else "") for line in lines]
    header = f"# global.Entity = {'-'.join(fields)}"
    if "global.entity" in comments:
        lines[comments.index("global.entity")] = header
    else:
        lines.insert(comments.index("newdoc") + 1 if "newdoc" in comments else 0, header)
    if "newdoc" not in comments:
        lines.insert(0, f"# newdoc id = {document.name}")
    return "\n".join(lines).strip("\n") + "\n\n"


def _new_conll2012_lines(document: Document) -> tuple[list[str], dict[float, int]]:
    name, part = "_".join(document.name.split()) or "document", "0"
    if (parts := name.rpartition("_"))[0] and parts[2].isdecimal() and parts[2] == str(int(parts[2])):
        name, _, part = parts
    lines: list[str] = [f"#begin document ({name}); part {part:0>3}"]
    rows: dict[float, int] = {}
    for start, end in document.sentences:
        for word in range(start, end):
            columns = (
                document.words,
                document.fine_tags,
                document.parse_bits,
                document.lemmas,
                (),
                (),
                document.speakers,
            )
            rows[word] = len(lines)
            lines.append(
                "\t".join([name, part, str(word - start), *(_cell(column, word, "-") for column in columns), "*", "-"])
            )
        lines.append("")
    return [*lines, "#end document"], rows


def to_conll2012(document: Document, ordinal: int) -> str:
    source = document.source if document.source and document.source.format == "conll2012" else None
    lines, rows = (list(source.lines), source.rows) if source else _new_conll2012_lines(document)
    ids = document.cluster_ids if source and document.cluster_ids else [str(n) for n in range(len(document.clusters))]
    brackets = [Bracket(start, end - 1, ids[n], ids[n]) for (start, end), n in _plain_spans(document).items()]
    _check_nesting(document, brackets)
    cells = chunks(brackets)
    table = {position: conll2012.split_row(lines[row]) for position, row in rows.items()}
    word_column = conll2012.layout_of(list(table.values()))["words"]
    marked = any(conll2012.holds_coreference(columns, word_column) for columns in table.values())
    # Where a corpus leaves the cell blank, the rows without a mention are one column short.
    full = min((len(c) for c in table.values() if conll2012.holds_coreference(c, word_column)), default=0)
    for position, columns in table.items():
        blank = len(columns) == word_column + 1 or (len(columns) < full if marked else columns[-1] not in ("-", "_"))
        lines[rows[position]] = "\t".join([*(columns if blank else columns[:-1]), "|".join(cells.get(position, "-"))])
    return "\n".join(lines) + "\n"


def word_clusters(document: Document) -> list[list[list[int]]]:
    """With inclusive ends, as e2e-coref has them."""
    clusters: dict[int, list[list[int]]] = {}
    for (start, end), number in _plain_spans(document).items():
        clusters.setdefault(number, []).append([start, end - 1])
    return [sorted(cluster) for cluster in clusters.values()]


def e2e_record(document: Document) -> dict[str, Any]:
    speakers = [name or "-" for name in document.speakers or [""] * len(document.words)]
    return {
        "doc_key": document.name,
        "sentences": [list(document.words[start:end]) for start, end in document.sentences],
        "speakers": [speakers[start:end] for start, end in document.sentences],
        "clusters": word_clusters(document),
    }


def json_line(fields: dict[str, Any]) -> str:
    """Dates and decimals, which Parquet has and JSON lacks, become strings."""
    line = json.dumps(fields, ensure_ascii=False, default=str)
    for separator in "\x85\u2028\u2029":  # line breaks to str.splitlines
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"
