"""What stands round a table in a file, and is no part of its data: titles, units and totals."""

import math
import re
from collections.abc import Iterable

from annlab.datasets.cells import NUMBER_GAPS, as_number, folded, key

TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average):?")
STATISTIC = re.compile(r"(count|n|min|max|m..imum|median|s[de]|std?\.? ?(dev)?|variance):?")

Rows = list[list[str]]


def header_among(rows: Rows, candidates: list[int]) -> int:
    """The first that spans the table. A title doesn't, though a header may have an empty cell."""
    filled = {i: [j for j, cell in enumerate(rows[i]) if cell.strip()] for i in candidates}
    fullest = max(filled.values(), key=len)
    return next(
        i for i, at in filled.items() if at[-1] >= fullest[-1] and len(at) > len(fullest) / 2
    )


def is_units(row: list[str], below: Rows) -> bool:
    """Whether `row` has words such as "kg" wherever the rows below it have numbers."""
    heads = [
        folded(head)
        for head, *cells in zip(row, *below, strict=False)
        if all(as_number(folded(cell)) for cell in cells)
    ]
    words = [head for head in heads if head not in NUMBER_GAPS]
    return (
        len(below) > 2
        and bool(words)
        and not any(re.search(r"(?<![a-z^])\d", word) for word in words)
    )


def is_sum(cell: str, above: Iterable[str], mark: str) -> bool:
    """Whether `cell` is the sum of many amounts. The last of 1, 2, 4, 8, ... only looks like it."""

    def amount(text: str) -> float:
        reading = as_number(folded(text))
        return reading.values.get(mark, 0) if reading else 0

    total, so_far, terms = amount(cell), 0.0, 0
    for value in map(amount, above if total > 0 else ()):
        so_far, terms = so_far + value, terms + (value > 0)
        if not 0 <= value < total / 2.1 or so_far > 2 * total:
            return False
    return terms >= 8 and math.isclose(so_far, total, rel_tol=0.001)


def adds_up(rows: Rows, i: int, body: list[int]) -> bool:
    """A row of totals is known by its numbers, whatever it is called."""
    return any(
        is_sum(cell, ("".join(rows[k][j : j + 1]) for k in body if k < i), mark)
        for j, cell in enumerate(rows[i])
        for mark in ".,"
    )


def not_data(rows: Rows, header: list[str], body: list[int]) -> list[int]:
    """Units, the header printed again, comments, and the totals and footnotes at the end."""
    remarks = {
        i for i in body if rows[i] == header or (len(rows[i]) == 1 and rows[i][0].startswith("# "))
    }
    if body[1:] and rows[body[1]][0].startswith('{"ImportId"'):  # Qualtrics has three headers
        remarks.update(body[:2])
    elif body and is_units(rows[body[0]], [rows[i] for i in body[1:4]]):
        remarks.add(body[0])
    width, beneath = sum(map(bool, header)), list[int]()
    for i in reversed(body):
        column, label = next((j, cell) for j, cell in enumerate(rows[i]) if cell.strip())
        alone = width > 1 and not any(map(str.strip, rows[i][column + 1 :]))
        footnote = alone and column < len(header) - 1 and not as_number(folded(label))
        named = footnote or TOTAL.fullmatch(key(label))
        # A label that other rows have too is a category, as "average" may be.
        only = named and sum(rows[j][column : column + 1] == [label] for j in body) == 1
        if i in remarks or only or adds_up(rows, i, body):
            remarks.update([i, *beneath])
        elif STATISTIC.fullmatch(key(label)):  # it counts only under a total: Max may be a person
            beneath.append(i)
        else:
            break
    return sorted(remarks)
