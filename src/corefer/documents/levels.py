"""The levels of a PDF's headings, by their type and their numbers."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from statistics import mode

from corefer.documents.lines import Line, Lines, Type

Rank = tuple[Type, int]  # the higher stands above the lower
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*(?=\.?\s)")
_ON_A_COVER: Rank = (Type(math.inf, True), 0)


def heading_levels(blocks: Sequence[Lines], is_heading: Callable[[Lines], bool]) -> list[int]:
    """For each block, from 1, or 0 if it is no heading."""
    headings = {index: lines[0] for index, lines in enumerate(blocks) if is_heading(lines)}
    ranks = _ranks(headings)
    on_first_page = sum(lines[0].page == blocks[0][0].page for lines in blocks)
    opening = list(takewhile(headings.__contains__, range(on_first_page)))
    later_ranks = {rank for index, rank in ranks.items() if index >= len(opening)}
    opens_with_title = bool(opening) and ranks[0] == max(ranks.values()) and not _depth(headings[0])
    if opens_with_title and later_ranks:
        is_cover = len(opening) == on_first_page
        for index in opening[1:]:
            is_byline = ranks[index] not in later_ranks and not _depth(headings[index])
            if is_cover or is_byline:  # a subtitle, an author or a date stands above no section
                del ranks[index]
        if is_cover:
            ranks[0] = _ON_A_COVER
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values()), reverse=True), 1)}
    return [levels[ranks[index]] if index in ranks else 0 for index in range(len(blocks))]


def _ranks(headings: Mapping[int, Line]) -> dict[int, Rank]:
    """*2.1* and *3.4* rank alike, and above *2.1.1*, whatever their type. A bare *2* may stand at any level."""
    numbered = [(depth, line.type) for line in headings.values() if (depth := _depth(line))]
    usual_types = {depth: mode(kind for own, kind in numbered if own == depth) for depth in dict(numbered)}
    least_depths = {kind: depth for depth, kind in sorted(usual_types.items(), reverse=True)}

    def rank(line: Line) -> Rank:
        depth = _depth(line)
        return (usual_types[depth], -depth) if depth > 1 else (line.type, -least_depths.get(line.type, 1))

    return {index: rank(line) for index, line in headings.items()}


def _depth(line: Line) -> int:
    number = _SECTION_NUMBER.match(line.text)
    return number[0].count(".") + 1 if number else 0
