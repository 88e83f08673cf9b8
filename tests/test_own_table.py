"""`from_table`, and the preparation that it hands on to new rows."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann
from annlab.datasets import dataset, from_table, reading
from annlab.datasets.cells import as_date, as_number, folded
from annlab.datasets.dataset import FILES
from tests.test_sheets import workbook, written

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

PENGUINS = FILES / "penguins.csv"
HEADER, *BIRDS = (line.split(",") for line in PENGUINS.read_text().splitlines())


def changed(change):
    return [HEADER, *([change(cell) for cell in bird] for bird in BIRDS)]


def same(one, other):
    for part in "x_train", "y_train", "x_test", "y_test":
        assert_array_equal(getattr(one, part), getattr(other, part))
    assert (one.feature_names, one.class_names) == (other.feature_names, other.class_names)


def notes(data):
    return "\n".join(data.notes)


def with_column(cells, name="c", separator=",", **options):
    rows = [[name, "other", "y"], *([cell, i * i % 7, "ab"[i % 2]] for i, cell in enumerate(cells))]
    return from_table(written(rows, separator), "y", test_fraction=0, **options)


def values(cells, **options):
    """What the first column was read as, in the file's order."""
    data = with_column(cells, **options)
    column = data.preparation.columns[0]
    assert column.name == "c"
    return column.decode(data.x_train[np.argsort(data.origin_train), 0])


def test_a_table_becomes_a_data_set_like_any_other():
    data = from_table(PENGUINS, target="species")
    assert type(data) is type(ann.datasets.iris())
    assert data.class_names == ("Adelie", "Chinstrap", "Gentoo")
    assert (data.x_train.shape, data.x_train.dtype) == ((258, 15), np.float32)
    assert np.bincount(data.y_test).tolist() == [38, 17, 31]
    species = [BIRDS[row - 2][0] for row in data.origin_test]
    assert data.preparation.answers(data.y_test).tolist() == species
    assert "island: one-hot" in repr(data) and "gaps in 2 of the rows" in repr(data)
    same(data, from_table(str(PENGUINS), "species").standardised())
    assert from_table(PENGUINS, "species", seed=1).origin_test != data.origin_test


def test_nothing_is_measured_on_the_test_rows():
    data = from_table(PENGUINS, "body_mass_g")
    rows = [list(bird) for bird in BIRDS]
    for row in data.origin_test:
        rows[row - 2][1:6] = "Elsewhere", "900", "", "1", "99999"
    other = from_table(written([HEADER, *rows]), "body_mass_g")
    assert other.preparation == data.preparation
    bills = data.x_train[:, data.feature_names.index("bill_length_mm")]
    for scaled in bills, data.y_train:
        assert_allclose([scaled.mean(), scaled.std()], [0, 1], atol=1e-5)


FORMS = {
    "decimal commas": lambda: written(
        changed(lambda c: c.replace(".", ",")), ";", "\r\n", "cp1252"
    ),
    "quoted decimal commas": lambda: written(changed(lambda c: c.replace(".", ","))),
    "byte order mark": lambda: written([HEADER, *BIRDS], encoding="utf-8-sig"),
    "unicode text": lambda: written([HEADER, *BIRDS], "\t", encoding="utf-16"),
    "titles": lambda: written([["Species"], ["of", "species"], [], HEADER, *BIRDS]),
    "empty rows": lambda: written([[], HEADER, [""] * 8, *BIRDS[:9], [], *BIRDS[9:], [" "]]),
    "empty columns": lambda: written([["", *row, ""] for row in [HEADER, *BIRDS]]),
    "padding": lambda: written(changed(lambda c: f" {c}\xa0")),
    "other gaps": lambda: written(changed(lambda c: "#N/A" if c == "NA" else c)),
    "target's spelling": lambda: written([[" SPECIES ", *HEADER[1:]], *BIRDS]),
    "units": lambda: written([HEADER, ["", "", "mm", "mm", "mm", "g", "", ""], *BIRDS]),
    "header again": lambda: written([HEADER, *BIRDS[:50], HEADER, *BIRDS[50:]]),
    "footer": lambda: written([HEADER, *BIRDS, ["Total", "", "9", "9"], [], ["Source: LTER"]]),
    "statistics": lambda: written([HEADER, *BIRDS, ["Mean", "", "44", "17"], ["SD", "", "5", "2"]]),
    "totals in any language": lambda: written([HEADER, *BIRDS, ["Итого", *[""] * 4, "1437000"]]),
    "unlabelled totals": lambda: written([HEADER, *BIRDS, ["", "", "15021.3"], ["Count", "", "9"]]),
    "R's row names": lambda: written([HEADER, *([i, *row] for i, row in enumerate(BIRDS))], "\t"),
    "Qualtrics": lambda: written([HEADER, ["What?"] * 8, ['{"ImportId":"QID1"}'] * 8, *BIRDS]),
    "German errors": lambda: written(changed(lambda c: "#NV" if c == "NA" else c)),
    "second sheet": lambda: workbook(
        [["Read me"]], changed(lambda c: float(c) if c[0].isdigit() else c)
    ),
    "DataFrame": lambda: pd.read_csv(PENGUINS),
    "nullable DataFrame": lambda: pd.read_csv(PENGUINS).convert_dtypes(),
    "list of rows": lambda: pd.read_csv(PENGUINS).to_dict("records"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_data(form):
    same(from_table(FORMS[form](), "species"), from_table(PENGUINS, " Species"))


@given(st.integers(-(10**9), 10**9), st.sampled_from([".", ".,", ",.", ", ", ".'"]))
def test_a_number_is_read_however_its_digits_are_grouped(cents, marks):
    text = f"{cents / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1:]})
    assert set(as_number(text).values.values()) == {cents / 100}


@given(st.text("0123456789.,-/:e%$() 'marT", max_size=12))
def test_no_cell_breaks_the_readers(text):
    for reading_ in as_number(folded(text)), as_date(folded(text)):
        assert reading_ is None or np.isfinite(list(reading_.values.values())).all()


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234", "2,5"], {}, [1.234, 2.5]),
        (["1,234", "2,500.5"], {}, [1234, 2500.5]),
        (["1.234", "2,5"], {}, [1234, 2.5]),
        (["1.234", "7"], {}, [1.234, 7]),
        (["1,234", "7"], {"separator": ";"}, [1.234, 7]),
        (["1,234", "7"], {"decimal": "."}, [1234, 7]),
        (["1.234", "7"], {"decimal": ",", "separator": ";"}, [1234, 7]),
        (["$1,200.50", "($3)", "-$4"], {}, [1200.5, -3, -4]),
        (["−5 %", "12,5%"], {}, [-0.05, 0.125]),
        (["$3", " $-   ", "$(4)"], {}, [3, 0, -4]),
        (["1 year", "2 years"], {}, [1, 2]),
        (["Rp5", "Rp. 7"], {}, [5, 7]),
        (["5 руб.", "7 руб"], {}, [5, 7]),
        (["900 sq ft", "750 sq. ft."], {}, [900, 750]),
        (["Jan-70", "Feb-70", "Jan-71", "Jan-00"], {}, [0, 31, 365, 10957]),
        (["31/12/69", "1-Jan-69", "13/1/70"], {}, [-1, -365, 12]),
        (["1970/01/02 12:00 PM EST", "1970/01/03 12:00 PM +1200"], {}, [1.5, 2]),
        (["3 kg", "4kg", "1e1"], {}, [3, 4, 10]),
        (["1", "unknown", "inf", "5", "6"], {}, [1, 5, 5, 5, 6]),
        (["02/01/1970", "13/01/1970"], {}, [1, 12]),
        (["02/01/1970", "01/13/1970"], {}, [31, 12]),
        (["02/01/1970", "03/01/1970"], {"day_first": False}, [31, 59]),
        (["2.1.1970", "1970-01-03T12:00", "5 Jan 1970", "February 1, 1970"], {}, [1, 2.5, 4, 31]),
    ],
)
def test_numbers_and_dates_as_people_write_them(cells, options, expected):
    assert_allclose(values(cells, **options), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("cells", "separator", "cause"),
    [
        (["7", "1,234"], ",", "row 3: 'c' holds '1,234'.*decimal="),
        (["1.234", "7"], ";", "row 2: 'c' holds '1.234'.*decimal="),
        (["01/02/2024", "03/02/2024"], ",", "row 2.*01/02/2024.*day_first="),
        ([*range(0, 40, 2), "1o"], ",", "row 22: 'c' holds '1o', where a number belongs"),
        ([*(f"{n} kg" for n in range(20)), "300 g"], ",", "'300 g', where a number in kg"),
        ([*(f"€{n}M" for n in range(20)), "€500K"], ",", "'€500K', where a number in € m"),
        ([*(f"{n}%" for n in range(20)), "7"], ",", "'7', where a number in %"),
    ],
)
def test_what_is_in_doubt_is_named_and_not_guessed(cells, separator, cause):
    with pytest.raises(ValueError, match=cause):
        with_column(cells, separator=separator)


SQUARES = [n * n for n in range(24)]


@pytest.mark.parametrize(
    ("name", "cells", "used"),
    [
        ("PassengerId", SQUARES, False),
        ("patient_id", [n // 3 for n in range(24)], False),
        ("order no", SQUARES, False),
        ("customer", range(1001, 1025), False),
        ("", range(24), False),
        ("name", [f"person {n}" for n in range(24)], False),
        ("constant", [3] * 24, False),
        ("empty", [""] * 24, False),
        ("year", range(2000, 2024), True),
        ("humid", SQUARES, True),
        ("number of rooms", SQUARES, True),
        ("price index", [n + 0.5 for n in SQUARES], True),
        ("sold", [date(2024, 1, 1) + timedelta(n) for n in range(24)], True),
    ],
)
def test_identifiers_are_left_out_and_reported(name, cells, used):
    data = with_column(cells, name)
    assert (len(data.feature_names) == 2) == used == ("left out" not in notes(data))


def test_each_guess_can_be_overruled():
    assert with_column(SQUARES, "id", keep="ID").feature_names == ("id", "other")
    assert with_column(SQUARES, ignore=["c"]).feature_names == ("other",)
    assert with_column([10, 2, 2.0], categories="c").feature_names[:2] == ("c=2", "c=10")
    assert from_table(PENGUINS, "year").class_names == ("2007", "2008", "2009")
    assert from_table(PENGUINS, "year", task="regression").y_train.dtype == np.float32
    assert len(from_table(PENGUINS, "flipper length mm", task="classification").class_names) == 55


def test_categories():
    data = with_column(["Red", "red ", "Red", "None", "", "average", "average"])
    assert data.feature_names[:-1] == ("c missing", "c=average", "c=None", "c=Red")
    assert "Red = red" in notes(data) and len(data.y_train) == 7
    assert with_column(["0", "1", "2", "1", "0", "3+"] * 4).feature_names[3] == "c=3+"
    assert with_column(["+", "-", "+"]).feature_names[:2] == ("c=+", "c=-")
    many = with_column([f"town {n % 60}" for n in range(180)])
    assert len(many.feature_names) == 51 and "in 30 of the rows, become all zeros" in notes(many)


def test_rows_with_no_target_copies_and_stray_classes_are_reported():
    assert "no sex: 5, 10, 11, 12, 13, 49 and 5 more" in notes(from_table(PENGUINS, "sex"))
    data = from_table(written([HEADER, *BIRDS, *BIRDS, ["Adelle", *BIRDS[0][1:]]]), "species")
    assert "mistyped: 'Adelle'" in notes(data) and "same inputs as a training" in notes(data)


def test_new_rows_get_exactly_the_training_preparation():
    data = from_table(PENGUINS, "body_mass_g")
    birds = [BIRDS[row - 2] for row in data.origin_test]
    backwards = [
        [cell.replace(".", ",").upper() for cell in row[:0:-1] + row[:1]]
        for row in [HEADER, *birds]
    ]
    assert_array_equal(data.preparation(written(backwards, ";")), data.x_test)
    one = dict(zip(HEADER, birds[0], strict=True))
    for row in one, [one], pd.Series(one), pd.DataFrame([one]):
        assert_array_equal(data.preparation(row), data.x_test[:1])
    masses = [float(bird[5]) for bird in birds]
    assert_allclose(data.preparation.answers(data.y_test), masses, atol=0.01)

    with pytest.warns(UserWarning, match="'Anvers'.*knows Biscoe"):
        x = data.preparation(one | {"island": "Anvers"})
    assert not x[:, data.preparation.spans["island"]].any()
    for row, cause in [
        ({"island": "Dream"}, "no column called 'species'"),
        (one | {"year": "last"}, "'year' holds 'last'"),
        (one | {"year": "2007-01-01"}, "in training it held numbers"),
        (one | {"bill_depth_mm": "2 cm"}, "numbers with no unit"),
    ]:
        with pytest.raises(ValueError, match=cause):
            data.preparation(row)


def test_a_single_column_may_have_decimal_commas_and_a_date_may_be_pandas_gap():
    preparation = from_table({"x": range(20), "y": SQUARES[:20]}, "y").preparation
    Path("new.csv").write_text("x\n1,5\n2\n")
    assert_array_equal(preparation("new.csv"), preparation({"x": [1.5, 2]}))
    assert_array_equal(preparation({"x": pd.NaT}), preparation({"x": None}))


def test_a_doubtful_new_cell_follows_the_training_table():
    def prepared(cells, new, separator):
        preparation = with_column(cells, separator=separator).preparation
        x = preparation(written([["c", "other"], [new, 1]], separator))
        return preparation.columns[0].decode(x[:, 0])[0]

    assert prepared(["1.500,5", "7"], "2.000", "\t") == pytest.approx(2000)
    assert prepared(["1,500.5", "7"], "2,000", ";") == pytest.approx(2000)
    assert prepared(["13/01/1970", "20/01/1970"], "02/01/1970", ",") == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("\n,\n", {}, "is empty"),
        ("a,y\n", {}, "no rows of data"),
        ("a,yy\n1,2\n", {}, "no column called 'y'.*Did you mean 'yy'"),
        ("a,y,y\n1,2,3\n", {}, "two columns called 'y'"),
        ("a,Y,Y.\n1,2,3\n", {}, "two columns that could be 'y'"),
        ("a,y\n1,2\n", {"sheet": "2024"}, "no sheet called '2024'"),
        ("a,y\n1,u\n2,5,v\n", {}, "row 3: it has 3 cells"),
        ("a,y\n1,u\n2,u\n", {}, "two different values"),
        ("a,y\n1,u\n2,v\n", {}, "too few to split"),
        ("a,y\n1,u\n1,v\n", {"test_fraction": 0}, "no column to predict 'y' from"),
        ("a,y\n1,u\n2,v\n", {"task": "regression"}, "row 2: 'y' holds 'u'"),
        ("a,y\n1,u\n2,v\n", {"task": "classify"}, "task must be"),
        ("a,y\n1,u\n2,v\n", {"ignore": "b"}, "no column called 'b'"),
        ("a,y\n1,u\n2,v\n3,w\n4,x\n5,z\n", {}, "differs in most rows"),
        ("a,y\n1,2024-01-01\n2,2024-01-02\n", {}, "holds dates"),
    ],
)
def test_an_unusable_table_is_refused_with_the_cause(text, options, cause):
    Path("t.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        from_table("t.csv", "y", **options)


def test_other_sources_and_sizes_are_refused(monkeypatch):
    with pytest.raises(TypeError, match="columns have names"):
        from_table(np.zeros((3, 2)), "y")
    with pytest.raises(ValueError, match="one length"):
        from_table({"a": [1, 2], "y": [1, 2, 3]}, "y")
    monkeypatch.setattr(dataset, "MAX_VALUES", 5000)
    with pytest.raises(ValueError, match="344 samples of 15 values each are over the limit"):
        from_table(PENGUINS, "species")
    monkeypatch.setattr(reading, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="2,752 cells, and the limit is 100"):
        from_table(pd.read_csv(PENGUINS), "species")


@pytest.mark.parametrize(
    ("ending", "loss"),
    [
        ([ann.Dense(13, 2)], ann.CrossEntropy()),
        ([ann.Dense(13, 2), ann.Softmax()], ann.MSE()),
        ([ann.Dense(13, 1)], ann.BinaryCrossEntropy()),
        ([ann.Dense(13, 1), ann.Sigmoid()], ann.MSE()),
    ],
)
def test_a_predictor_answers_by_name_however_its_network_ends(ending, loss):
    data, net = from_table(PENGUINS, "sex"), ann.Sequential(ann.Dense(11, 13), *ending, seed=0)
    y = ann.one_hot(data.y_train, 2) if isinstance(net[-1], ann.Softmax) else data.y_train
    ann.train(net, data.x_train, y, loss=loss, optimizer=ann.Adam(0.01), progress=False)
    model, rows = ann.Predictor(net, data.preparation), pd.read_csv(PENGUINS).dropna()
    assert np.mean(model.predict(rows) == rows["sex"]) > 0.85
    p = model.probabilities(rows)
    assert_allclose(p.sum(axis=1), 1, atol=1e-6)
    assert p.min() < 0.05


def test_a_predictor_refuses_what_does_not_belong_together():
    data = from_table(PENGUINS, "species")
    with pytest.raises(TypeError, match=r"data\.preparation"):
        ann.Predictor(ann.Dense(15, 3), data)
    with pytest.raises(ValueError, match="needs 3 for each sample"):
        ann.Predictor(ann.Dense(15, 2), data.preparation).predict(PENGUINS)


def test_the_report_fits_a_notebook_without_cutting_words(tmp_path):
    data = from_table(ann.datasets.write_parcels(tmp_path / "parcels.csv"), "arrived")
    assert max(map(len, repr(data).splitlines())) <= 88
    assert "service=standard," in repr(data).split()


def test_a_value_that_spells_the_targets_name_is_not_the_header():
    pd.DataFrame({"words": SQUARES, "spam": ["ham", "spam"] * 12}).to_csv("mail.csv")
    data = from_table("mail.csv", "spam", test_fraction=0)
    assert (data.feature_names, len(data.y_train)) == (("words",), 24)


def test_a_last_row_is_kept_if_it_only_looks_like_a_total():
    doubling = [2**n for n in range(14)]
    assert_allclose(values(doubling), doubling, atol=0.01)
    assert len(with_column(["Ann", "Ann", "Bo", "Bo", "Max"]).y_train) == 5


def test_another_column_does_not_multiply_a_number_by_1000():
    rows = [["c", "picks", "y"], [2.345, "1,2", "a"], [3.125, "2,3", "b"]]
    target = from_table(workbook(rows), "c", test_fraction=0).preparation.target
    assert target.mean == pytest.approx(2.735)
    with pytest.raises(ValueError, match="decimal="):
        from_table(written(rows), "c", test_fraction=0)


def test_columns_are_told_apart_by_their_names_and_not_by_their_order():
    path = written([["T", "t", "t", "y"], [300, 1, 5, "a"], [310, 3, 9, "b"]])
    preparation = from_table(path, "y", test_fraction=0).preparation
    assert preparation(path).tolist() == [[-1, -1, -1], [1, 1, 1]]
    assert preparation({"t (2)": 7, "t": 3, "T": 300}).tolist() == [[-1, 1, 0]]
    with pytest.raises(ValueError, match="needs 't' as well"):
        preparation({"T": 300, "t (2)": 7})


def test_each_new_row_may_spell_a_name_in_its_own_way():
    x = with_column(SQUARES).preparation([{"c": 4, "other": 1}, {"C": 4, "Other ": 1}])
    assert_array_equal(x[0], x[1])


def test_a_new_percentage_may_be_a_fraction_but_not_a_hundred_times_one():
    preparation = with_column([f"{n}%" for n in range(5, 25)]).preparation
    assert_array_equal(preparation({"c": "12%", "other": 1}), preparation({"c": 0.12, "other": 1}))
    with pytest.raises(ValueError, match="which would be 1200%"):
        preparation({"c": 12, "other": 1})


def test_one_of_several_sheets_is_named_or_chosen():
    with pd.ExcelWriter("years.xlsx") as book:
        for year, n in ("2023", 8), ("2024", 12):
            pd.DataFrame({"a": SQUARES[:n], "y": range(n)}).to_excel(book, sheet_name=year)
    assert "Only the sheet 2023 was read, and not 2024" in notes(from_table("years.xlsx", "y"))
    assert len(from_table("years.xlsx", "y", sheet="2024", test_fraction=0).y_train) == 12


def test_durations_are_seconds():
    table = pd.DataFrame({"took": pd.to_timedelta([1, 2, 6], "min"), "y": list("aba")})
    assert from_table(table, "y", test_fraction=0).preparation.columns[0].mean == 180


def test_class_numbers_are_not_taken_for_quantities():
    data = from_table(PENGUINS, "body_mass_g")
    with pytest.raises(ValueError, match=r"give net\(x\)"):
        data.preparation.answers(np.array([0, 1, 1]))


@pytest.mark.parametrize("outputs", [1, 2])
def test_an_rbf_networks_outputs_are_not_taken_for_logits(outputs):
    a = np.linspace(-2, 2, 200)
    data = from_table({"a": a, "y": np.where(a > 0, "yes", "no")}, "y")
    net = ann.RBFNetwork(1, 10, outputs).fit(data.x_train, data.y_train)
    p = ann.Predictor(net, data.preparation).probabilities({"a": [-1, 1]})
    assert_allclose(p, np.eye(2), atol=0.15)
