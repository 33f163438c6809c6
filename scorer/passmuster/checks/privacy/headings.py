"""Values that a heading above them names: a column of a table, the items of a list, or those of a JSON array."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from passmuster.text.scanner import Regex

LONGEST_HEADING = 400
"""Bytes in a heading's line."""

_CELL = {
    delimiter: re.compile(rb'(?: *+"[^"\n]*+")?[^%b\n]*+' % re.escape(delimiter))
    for delimiter in (b"|", b"\t", b";", b",")
}
_NOTHING_MORE = re.compile(rb"""[ *_`"':.#\r]*+(?:\([^()\n]*+\)[ *_`"':\r]*+)?""")
_RULE = re.compile(rb"\n[ |:]*+-")
_ITEMS = re.compile(rb"(?:\s*\n *+(?:(?:[-*+]|\xe2\x80\xa2|\d{1,4}[.)]) [^\n]*+|[\d(+][-\d ()+.]*+\r?(?=\n|\Z)))*+")
_ARRAY = re.compile(rb"""["']? ?[:=] ?\[([^\[\]{}]*+)""")


class Headed(NamedTuple):
    start: int
    """Of the heading's line."""
    end: int
    """Of the last row or item."""
    places: list[tuple[int, int]]
    """Where the values stand."""


def headed(data: bytes, names: Regex) -> Iterator[Headed]:
    """All that stands under a heading that ends in one of the names.

    Where the pattern's first group matches, the name is plain enough for other words to follow it.
    """
    covered: dict[tuple[bytes, int] | None, int] = {}
    for name in names.finditer(data):
        start, end = name.span()
        if array := _ARRAY.match(data, end):
            yield Headed(start, array.end(), [array.span(1)])
            continue
        earliest = max(start - LONGEST_HEADING, 0)
        line_start = data.rfind(b"\n", earliest, start) + 1
        line_end = data.find(b"\n", end, line_start + LONGEST_HEADING)
        if line_end < 0:
            continue
        line, plain = data[line_start:line_end], name.lastindex is not None
        if column := _column_of(line, end - line_start, plain):
            is_table = column[0] != b"|" or _RULE.match(data, line_end)
            if is_table and covered.get(column, 0) <= line_end:
                covered[column], cells = _cells(data, line_end, *column)
                if cells:
                    yield Headed(line_start, covered[column], cells)
                    continue
        if (plain or _NOTHING_MORE.fullmatch(data, end, line_end)) and covered.get(None, 0) <= line_end:
            items = _ITEMS.match(data, line_end)
            covered[None] = stop = items.end() if items else line_end
            yield Headed(line_start, stop, [(line_end, stop)])


def _column_of(line: bytes, name_end: int, plain: bool) -> tuple[bytes, int] | None:
    """The line's delimiter, and the number of the cell that the name ends."""
    # Code is indented with tabs, and ends its lines with commas and semicolons.
    inner = line.strip().rstrip(b",;")
    delimiter = b"|" if b"|" in line else next((delimiter for delimiter in _CELL if delimiter in inner), None)
    if delimiter and (plain or _NOTHING_MORE.fullmatch(line[name_end:].partition(delimiter)[0])):
        return delimiter, line.count(delimiter, 0, name_end)
    return None


def _cells(data: bytes, position: int, delimiter: bytes, column: int) -> tuple[int, list[tuple[int, int]]]:
    """Where the rows after this line break end, and their cells in one column."""
    cells = []
    while position < len(data):
        row_end = data.find(b"\n", position + 1) % (len(data) + 1)
        if data.find(delimiter, position, row_end) < 0 and row_end < len(data):
            break
        for index in range(column + 1):
            cell = _CELL[delimiter].match(data, position + 1, row_end)
            if cell is None or position == row_end:
                break
            if index == column:
                cells.append(cell.span())
            position = cell.end()
        position = row_end
    return position, cells
