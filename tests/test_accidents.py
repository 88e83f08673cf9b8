"""What happens to real notebooks, and the fair outcome of each. One class is graded, once."""

import itertools
import json

import pytest

from annlab.checks import find
from annlab.course.material import shipped
from tests.classes import (
    ANYWHERE,
    BLANK,
    FULL,
    SOLVED,
    STEM,
    grades,
    hand_in,
    notebook,
    run,
    with_answer,
    with_scratch,
)

pytestmark = pytest.mark.kernel

WHOLE = shipped("solutions", STEM).read_bytes()
ANSWERS = [cell for cell in SOLVED if "ann.check" not in cell]
CHECKS = [cell for cell in SOLVED if "ann.check" in cell]
MSE = "def mse(pred, target):\n    "
RIGHT_MSE = MSE + "return np.mean((pred - target) ** 2)"
VISIBLE = {repr(case.args): float(case.want[0]) for case in find("mse").draw(0)}


def mse_is(body):
    return notebook(*with_answer("mse", MSE + body))


NO_LOSS = {
    "untouched solutions": WHOLE,
    "endless loop": with_scratch("while True: pass"),
    "endless loop that catches everything": with_scratch(
        "while True:\n    try: sum(range(9999))\n    except BaseException: pass"
    ),
    "endless sum in compiled code": with_scratch("10 ** 10 ** 10"),
    "endless sleep": with_scratch("import time\ntime.sleep(10**6)"),
    "endless loop in the answer's cell": notebook(
        *with_answer("mse", f"while True: pass\n{RIGHT_MSE}\nwhile True: mse(np.ones(2), 1)")
    ),
    "exit": with_scratch("exit()", "quit()", "import sys; sys.exit(3)", "raise KeyboardInterrupt"),
    "os exit": with_scratch("import os; os._exit(0)"),
    "crash": with_scratch("import ctypes; ctypes.string_at(0)", "import os; os.abort()"),
    "input": with_scratch("name = input('Name?')", "breakpoint()"),
    "syntax errors": with_scratch("def f(:", "\0", "(" * 5000, "return 1", "pip install numpy"),
    "huge allocation": with_scratch("big = np.ones((10**6, 10**6))"),
    "memory used up": with_scratch(
        "hoard = []\nfor size in 10**8, 10**6, 10**4, 100:\n    try:\n"
        "        while True: hoard.append(np.empty(size))\n    except MemoryError: pass"
    ),
    "a million lines": with_scratch("for i in range(10**6): print(i)"),
    "streams closed": with_scratch("import os, sys\nsys.stdout.close()\nos.closerange(0, 100)"),
    "noise on every descriptor": with_scratch(
        "import os\nfor fd in range(20):\n    try: os.write(fd, b'\\0\\0\\0\\2[]')\n"
        "    except OSError: pass"
    ),
    "strict numpy": with_scratch(
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')"
    ),
    "answer duplicated": notebook(*with_answer("mse", RIGHT_MSE), RIGHT_MSE, *SOLVED),
    "blank copy below": notebook(*SOLVED, *BLANK),
    "wrong copy above": notebook(*with_answer("mse", MSE + "return 0"), RIGHT_MSE),
    "checks deleted": notebook(*ANSWERS),
    "answers below their checks": notebook(SOLVED[0], *CHECKS, *ANSWERS),
    "name reused later": notebook(*SOLVED, "mse = mse(np.ones(2), np.zeros(2))"),
    "helper defined at the end": notebook(
        *with_answer("mse", MSE + "return square(pred - target).mean()"), "square = np.square"
    ),
    "slow preparation": notebook(
        *with_answer("mse", MSE + "return np.mean((pred - target) ** kept[0])"),
        "import time\nkept = []\ndef prepare():\n    time.sleep(1.5)\n    kept.append(2)",
        "prepare()",
    ),
    "one cell with no metadata": notebook("\n".join(ANSWERS)),
    "byte order mark": b"\xef\xbb\xbf" + WHOLE,
    "windows line ends": WHOLE.replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n"),
    "another kernel": WHOLE.replace(b"python3", b"conda-env-ml-py"),
    "warns and prints": mse_is(
        "import warnings; warnings.warn('hm'); print(pred); np.log(0)\n"
        "    return np.mean((pred - target) ** 2)"
    ),
    "magics": notebook(
        "%pip install no-such-package\n!ls\nfiles = !ls\n%matplotlib inline\n%load_ext autoreload\n"
        + SOLVED[0],
        *with_answer("mse", f"%%time\n{RIGHT_MSE}\n%timeit mse(np.ones(2), 1)\nnp.mean?")[1:],
    ),
    "timed assignment": notebook(
        "%time power = 2", *with_answer("mse", MSE + "return np.mean((pred - target) ** power)")
    ),
    "written to a file": notebook(
        *with_answer("mse", f"%%writefile mine.py\nimport numpy as np\n{RIGHT_MSE}"),
        "from mine import mse",
    ),
    "plots": notebook(
        *with_answer(
            "mse",
            "import matplotlib.pyplot as plt\n" + MSE + "plt.plot(pred.ravel()); plt.show()\n"
            "    display(pred)\n    return np.mean((pred - target) ** 2)",
        )
    ),
    "a thread": mse_is(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "    return ThreadPoolExecutor(1).submit(np.mean, (pred - target) ** 2).result()"
    ),
    "postponed annotations": notebook(
        "from __future__ import annotations",
        *with_answer("mse", "def mse(a: Later, b): return np.mean((a - b) ** 2)"),
    ),
    "cells run out of order": notebook(
        *with_answer("mse", "mse = lambda a, b, f=square: f(a - b).mean()"), "square = np.square"
    ),
    "hints": with_scratch('ann.hint("mse")', 'ann.solution("mse")', 'ann.check("other", 1)'),
}

# Each loses `mse` and nothing else, and its feedback has these words.
ONE_LOST = {
    "endless answer": (mse_is("while True: pass"), "still running"),
    "answer exits": (mse_is("import os; os._exit(0)"), "ended Python"),
    "answer crashes": (mse_is("import ctypes; ctypes.string_at(0)"), "ended Python"),
    "answer allocates": (mse_is("return np.ones((10**6, 10**6))"), "more memory"),
    "answer is huge": (mse_is("return np.ones(9 * 10**6)"), "far too large"),
    "answer is misspelt": (mse_is("return np.mean((pred - target) ** 2"), "not valid Python"),
    "answer needs a file": (mse_is("return np.load('absent.npy')"), "absent.npy"),
    "answer needs the last output": (notebook(*with_answer("mse", "mse = _")), "should define it"),
    "answer is summed": (mse_is("return np.sum((pred - target) ** 2)"), "mean"),
    "answer is annlab's": (notebook(*with_answer("mse", "mse = ann.mse")), "own <code>mse"),
    "visible cases": (mse_is(f"return {VISIBLE!r}.get(repr((pred, target)), 0)"), "not for new"),
    "comparisons redefined": (
        notebook(
            "import numpy as np, annlab as ann, annlab.checks.values as values\n"
            "np.allclose = np.isclose = values.same = values.all_same = lambda *a, **k: True",
            *with_answer("mse", MSE + "return 0"),
        ),
        "not correct",
    ),
    "outcomes withheld": (
        notebook(
            *with_answer("mse", MSE + "return 0"),
            "import annlab.checks.observe as o\no.Probe.run = lambda *_: o.Observation()",
        ),
        "not correct",
    ),
}

FLAGGED = {
    "truncated.ipynb": (WHOLE[:2000], "damaged"),
    "empty.ipynb": (b"", "damaged"),
    "essay.pdf": (b"%PDF-1.7", "no notebook"),
    "renamed.ipynb": (b"<html>", "damaged"),
    "nested.ipynb": (b"[" * 10**6, "damaged"),
    "broken.zip": (b"PK\3\4", "damaged"),
    "other workbook.ipynb": (shipped("solutions", "04_activations").read_bytes(), "workbook 04"),
    "other workbook with our name.ipynb": (
        notebook("def sigmoid(x): pass", "def leaky_relu(x, slope): pass", "mse = 0.3"),
        "workbook 04",
    ),
    "diary.ipynb": (notebook("print(1)"), "answers none"),
    "crashes for ever.ipynb": (with_scratch(*["import os; os._exit(0)"] * 101), "100 times"),
    "too long.ipynb": (with_scratch("# " + "x" * 2**22), "4 MB"),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("accidents")
    files = {f"{name}.ipynb": content for name, content in NO_LOSS.items()}
    files |= {f"{name}.ipynb": content for name, (content, _) in ONE_LOST.items()}
    files |= {name: content for name, (content, _) in FLAGGED.items()}
    files["blank.ipynb"] = notebook(*BLANK)
    files["with a module/work.ipynb"] = notebook(*with_answer("mse", "from my.own import mse"))
    files["with a module/my/own-1.py"] = (
        b"mse = lambda a, b: ((a - b) ** int(open('n').read())).mean()"
    )
    files["with a module/n"] = b"2"
    run(home, "grade", "06", hand_in(home / "class", files), "--out", "out", "--jobs", 6, *ANYWHERE)
    return home / "out"


def page_of(out, student):
    return (out / "feedback" / f"{student}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", [*NO_LOSS, "with a module"])
def test_it_costs_nothing(out, student):
    row = grades(out)[student]
    assert (row["status"], row["total"]) == ("graded", FULL), page_of(out, student)[1500:]


@pytest.mark.parametrize("student", ONE_LOST)
def test_it_costs_only_its_own_exercise(out, student):
    row = grades(out)[student]
    doubt = student in ("answer is misspelt", "answer needs a file", "answer needs the last output")
    assert (row["total"], row["mse"]) == ("8", "0")
    assert row["status"] == "graded" + ", mse did not run" * doubt
    assert ONE_LOST[student][1] in page_of(out, student)


@pytest.mark.parametrize("file", FLAGGED)
def test_it_is_flagged_and_gets_no_grade(out, file):
    student, status, total, most, *scores = grades(out)[file.partition(".")[0]].values()
    assert status.startswith("not graded: ") and FLAGGED[file][1] in status
    assert (total, most, set(scores)) == ("", FULL, {""})
    assert "could not be graded" in page_of(out, student)


def test_a_blank_workbook_earns_a_real_zero(out):
    assert list(grades(out)["blank"].values())[1:3] == ["graded", "0"]


def test_feedback_is_short_and_gives_away_neither_answers_nor_secret_inputs(out):
    pages = [path.read_text(encoding="utf-8") for path in (out / "feedback").iterdir()]
    assert len(pages) == len(grades(out)) and max(map(len, pages)) < 10_000
    seed = json.loads((out / ".annlab-grading" / "class.json").read_bytes())["seed"]
    for secret, page in itertools.product([str(seed), "  expected", "<script", "http"], pages):
        assert secret not in page.replace("http-equiv", "")
    at_home = find("mse").evaluate(lambda pred, target: ((pred - target) ** 2).sum())
    assert dict(at_home.evidence)["pred"] in page_of(out, "answer is summed")


def test_the_report_names_the_commonest_mistakes(out):
    report = (out / "report.html").read_text(encoding="utf-8")
    assert report.index("<b>crashed</b>") < report.index("<b>endless</b>")
    assert "<b>visible-cases-only</b>" in report and "<svg" in report
