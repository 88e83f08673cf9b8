"""A table of your own as a data set: deciding what each column is, and saying so."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from annlab.arrays import Array
from annlab.datasets.cells import tidy
from annlab.datasets.dataset import Dataset, listed, note_on_twins, split_positions
from annlab.datasets.preparation import Categories, Numbers, TablePreparation
from annlab.datasets.quantities import Quantities, spellings
from annlab.datasets.reading import Table, name_key, read_table

FEW = 10  # distinct values: up to this many whole numbers in the target are classes
MOSTLY = 0.8  # with this share of numbers, a column's other cells are taken for slips

ID = re.compile(r"(?i:(^|[\W_])(uu|gu)?id($|[\W_])|^unnamed\b)|[a-z]I[dD]$")
SERIAL = re.compile(r"#|\b(no|nr|number|index|row|key|code|serial)\b(?! of)")
TIME = re.compile(r"\b(year|month|week|day|hour|minute|second|time|date|age|step|t|x)s?\b")

Names = str | Sequence[str]
Task = Literal["classification", "regression"]


def from_table(
    source: Any,
    target: str,
    *,
    task: Task | None = None,
    ignore: Names = (),
    keep: Names = (),
    categories: Names = (),
    decimal: Literal[".", ","] | None = None,
    day_first: bool | None = None,
    sheet: str | None = None,
    test_fraction: float = 0.25,
    seed: int | np.random.Generator = 0,
) -> Dataset:
    """Prepare a CSV, TSV or xlsx file, a DataFrame or a dict of columns for predicting `target`.

    Print the result to see what was done. These overrule it:

    task        "classification" or "regression"
    ignore      columns to leave out, such as any that is only known after the event
    keep        columns to use although they look like identifiers
    categories  columns whose numbers are only names, such as postcodes
    decimal     the decimal mark, if the table leaves it in doubt, as 1,234 does
    day_first   whether 01/02/2024 is in February, if the table leaves it in doubt
    sheet       the name of a workbook's sheet, if several have the target
    """
    if isinstance(target, list | tuple | set):
        raise TypeError(f"target is the name of one column, not {target!r}")
    if task not in (None, "classification", "regression"):
        raise ValueError(f'task must be "classification" or "regression", not {task!r}')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    given = [*(decimal or ""), *([] if day_first is None else ["day" if day_first else "month"])]
    table = read_table(source, [target], sheet)
    target = table.find(target)
    ignore, keep, categories = (found(table, names) for names in (ignore, keep, categories))

    task = task or ("classification" if target in categories else None)
    quantities, labels, classes = read_target(Quantities(table, given), target, task)
    table, notes = quantities.table, quantities.table.notes
    train, test = split_positions(labels, test_fraction, seed)
    goal = classes or Numbers.fit(target, labels[train])
    y = labels if isinstance(goal, Categories) else goal.encode(labels)[:, 0].astype(np.float32)
    notes.extend(on_target(goal, labels, guessed=task is None))

    inputs = [name for name in table.columns if name != target]
    keep = inputs if len(inputs) == 1 else keep + categories
    fitted = []
    for name in inputs:
        if name in ignore:
            notes.append(f"{name}: left out, as you asked.")
        elif name not in keep and is_identifier(quantities, name):
            notes.append(
                f"{name}: left out, as it looks like an identifier or free text. To use it, give "
                f"keep=[{name!r}]."
            )
        elif column := fit_column(quantities, name, train, name in categories):
            fitted.append(column)
        else:
            notes.append(f"{name}: left out, as it is the same in every training row.")
    if not fitted:
        raise ValueError(
            f"{table.title} has no column to predict {target!r} from. {' '.join(notes)}"
        )

    preparation = TablePreparation(tuple(fitted), goal, quantities.followed(), table.separator)
    x = preparation.encode(quantities)
    if scaled := [column.name for column in fitted if isinstance(column, Numbers)]:
        notes.append(f"Standardised by the training rows: {listed(scaled)}.")
    x_train, x_test = x[train], x[test]
    return Dataset(
        table.title,
        *(x_train, y[train], x_test, y[test]),
        feature_names=preparation.feature_names,
        class_names=preparation.class_names,
        notes=(*notes, *note_on_twins(x_train, x_test)),
        preparation=preparation,
        origin_train=tuple(table.rows[i] for i in train),
        origin_test=tuple(table.rows[i] for i in test),
    )


def found(table: Table, names: Names) -> list[str]:
    return [table.find(name) for name in ([names] if isinstance(names, str) else names)]


def is_numeric(quantities: Quantities, name: str) -> bool:
    """Numbers or dates, perhaps with some slips. But 0, 1, 2 and "3+" are categories."""
    column, cells = quantities.column(name), quantities.table.columns[name]
    if not column.strays:
        return column.plain is not None or bool(column.readings)
    return column.share >= MOSTLY and len(set(cells)) > min(FEW, len(cells) / 2)


def mostly_different(keys: Sequence[str]) -> bool:
    filled = [text for text in keys if text]
    distinct = len(set(filled))
    return distinct > max(FEW, len(filled) / 2) or distinct == len(keys) > 4


def is_identifier(quantities: Quantities, name: str) -> bool:
    """A column that only tells the rows apart. A network would learn it by heart."""
    cells, column = quantities.table.columns[name], quantities.column(name)
    if not is_numeric(quantities, name):
        return bool(ID.search(name)) or mostly_different(spellings(cells))
    if column.kind == "date":
        return False
    all_different = len(set(cells)) == len(cells)
    named = bool(ID.search(name) or (all_different and SERIAL.search(name_key(name))))
    if column.strays or not (named or all_different):
        return named
    values = np.sort(quantities.values(name))
    counts_up = len(values) > FEW and np.all(np.diff(values) == 1)
    whole = not np.any(values % 1 > 0)
    return whole and (named or bool(counts_up and not TIME.search(name_key(name))))


def read_target(
    quantities: Quantities, name: str, task: Task | None
) -> tuple[Quantities, Array, Categories | None]:
    """The rows that have a target, their labels or quantities, and the classes if there are any."""
    table, cells = quantities.table, quantities.table.columns[name]
    keys, classes = spellings(cells), None
    if task == "regression" or (task is None and is_numeric(quantities, name)):
        labels = quantities.values(name)
        if quantities.column(name).kind == "date":
            raise ValueError(f"{name!r} holds dates. Predict a number instead, such as of days")
        known = ~np.isnan(labels)
        values = np.unique(labels[known])
        if (
            task is None
            and len(values) <= min(FEW, max(2, known.sum() / 2))
            and not np.any(values % 1)
        ):
            task, cells = "classification", [f"{label:.0f}" for label in labels]
            keys = spellings(cells)
    elif task is None and mostly_different(keys):
        raise ValueError(
            f"{name!r} holds text that differs in most rows, such as {cells[0]!r}, so it has no "
            "classes to learn. Choose another target, or write it as plain numbers"
        )
    else:
        task = "classification"
    if task == "classification":
        known = np.array(keys) != ""
        names = Categories.fit(name, cells, keys, most=None).names
        classes = Categories(name, tuple(filter(None, names)))
        labels = classes.positions(cells)
        table.notes.extend(on_spellings(name, cells, keys))
    if len(np.unique(labels[known])) < 2:
        raise ValueError(
            f"{name!r} needs at least two different values for there to be anything to predict"
        )
    if not known.all():
        rows = [table.rows[i] for i in np.flatnonzero(~known).tolist()]
        table.notes.append(f"Rows left out for having no {name}: {listed(rows)}.")
        quantities = Quantities(table.only(np.flatnonzero(known).tolist()), quantities.given)
    return quantities, labels[known], classes


def on_target(goal: Numbers | Categories, labels: Array, guessed: bool) -> Iterator[str]:
    if isinstance(goal, Numbers):
        yield (
            f"{goal.name}: the target, a quantity (regression). y is in steps of "
            f"{goal.spread:.4g} from {goal.mean:.4g}, and preparation.answers(y) undoes that."
            + ' If its values are only names, give task="classification".'
            * (guessed and not np.any(labels % 1))
        )
        return
    counts = np.bincount(labels)
    sizes = [f"{count:,} {name}" for name, count in zip(goal.names, counts, strict=True)]
    numbered = guessed and all(name.lstrip("-").isdigit() for name in goal.names)
    advice = ' If they are quantities, give task="regression".' * numbered
    yield f"{goal.name}: the target, in classes (classification): {listed(sizes)}.{advice}"
    if rare := [repr(goal.names[i]) for i in np.flatnonzero(counts < 3)]:
        yield f"Classes with too few rows to learn and test, perhaps mistyped: {listed(rare)}."


def on_spellings(name: str, cells: Sequence[str], keys: Sequence[str]) -> Iterator[str]:
    forms: dict[str, set[str]] = {}
    for text, cell in set(zip(keys, cells, strict=True)):
        forms.setdefault(text, set()).add(tidy(cell))
    if merged := sorted(
        " = ".join(sorted(one)) for text, one in forms.items() if text and len(one) > 1
    ):
        yield f"{name}: spellings taken as one: {listed(merged)}."


def fit_column(
    quantities: Quantities, name: str, train: Array, as_names: bool
) -> Numbers | Categories | None:
    """None, if there is nothing to learn from."""
    if as_names or not is_numeric(quantities, name):
        return fit_categories(quantities.table, name, train)
    return fit_numbers(quantities, name, train)


def fit_numbers(quantities: Quantities, name: str, train: Array) -> Numbers | None:
    values, column = quantities.values(name), quantities.column(name)
    if len(np.unique(values[train])) < 2:
        return None
    numbers = Numbers.fit(name, values[train], column.kind, column.unit)
    notes = quantities.table.notes
    if column.kind == "date":
        notes.append(
            f"{name}: dates, counted in days. The split is random, so the test score says little "
            "about later dates."
        )
    if gaps := np.isnan(values).sum():
        median = f", {numbers.fill:g}" if column.kind == "number" else ""
        notes.append(
            f"{name}: gaps in {gaps:,} of the rows, filled with the training median{median}."
        )
    return numbers


def fit_categories(table: Table, name: str, train: Array) -> Categories | None:
    cells, keys = table.columns[name], spellings(table.columns[name])
    rows = train.tolist()
    column = Categories.fit(name, [cells[i] for i in rows], [keys[i] for i in rows])
    if len(column.names) < 2:
        return None
    note = f"{name}: one-hot, for {listed([one or 'a gap' for one in column.names])}."
    if others := np.sum(column.positions(cells) < 0):
        note += f" Rarer values, in {others:,} of the rows, become all zeros."
    table.notes.extend([note, *on_spellings(name, cells, keys)])
    return column
