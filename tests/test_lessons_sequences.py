"""What lessons 16 and 17 say about their cells and panels.

benchmarks/sequences.py holds the lessons to the same `RESULTS` on five seeds.
"""

import re
from typing import NamedTuple

import numpy as np
import pytest
from pytest import approx

import annlab as ann
from annlab import widgets
from annlab.course.material import read_notebook, shipped
from tests.cells import run_cell, run_lesson
from tests.test_lessons import caption


class Figure(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def holds(self):
        return self.low <= self.value <= self.high


def recurrent_results(cell):
    bigram, rnn, gru = (cell["test_loss"](cell[name]) for name in ("bigram", "rnn", "gru"))
    plain, unbiased, gated = cell["recall"].values()
    wild, clipped = (losses[-1] for losses in cell["reckless"].values())
    new = np.mean(~np.isin(cell["gru"].sample(300), cell["names"].train_words))
    return {
        "Names: bigram, test loss": Figure(bigram, 2.345, 2.355),
        "Names: RNN": Figure(rnn, 1.92, 1.98),
        "Names: GRU": Figure(gru, 1.86, 1.92),
        "Names: GRU's samples that are new": Figure(new, 0.5, 1),
        "SGD at rate 4: training loss": Figure(wild, 3.3, np.inf),
        "The same, clipped": Figure(clipped, 2, 2.15),
        "Gap of 5: worst of the three cells, accuracy": Figure(
            min(plain[1], unbiased[1], gated[1]), 0.98, 1
        ),
        "Gap of 60: RNN": Figure(plain[-1], 0.18, 0.4),
        "Gap of 60: GRU": Figure(unbiased[-1], 0.18, 0.4),
        "Every gap: GRU with `keep_bias=5`, worst": Figure(min(gated), 0.98, 1),
    }


def looks_at_its_answer(model, data):
    """How often a step reads most from a step that holds its label."""
    x, y = data.x_test[:200], data.y_test[:200]
    model(x)
    return np.mean(np.take_along_axis(x, model[-2].attention[:, 0].argmax(axis=2), axis=1) == y)


def attention_results(cell):
    follower, lost, reverser = (
        cell[f"{name}_run"].val_accuracy[-1] for name in ("follower", "lost", "reverser")
    )
    found = looks_at_its_answer(cell["follower"], ann.datasets.next_in_alphabet())
    mirrored = np.fliplr(cell["reverser"].attention("networks")[0]).diagonal().min()
    copied = cell["cheat"].attention(".martin").mean(axis=0).diagonal(1).mean()
    losses = {name: run.val_loss[-1] for name, run in cell["runs"].items()}
    return {
        "Next in the alphabet: accuracy": Figure(follower, 0.99, 1),
        "Steps that read their answer most": Figure(found, 0.9, 1),
        "Reversal without positions: accuracy": Figure(lost, 0, 0.3),
        "Reversal with them": Figure(reverser, 0.99, 1),
        "Least weight on the mirrored step": Figure(mirrored, 0.9, 1),
        "Names: transformer, test loss": Figure(losses["transformer"], 1.91, 1.99),
        "Its loss less the RNN's": Figure(losses["transformer"] - losses["RNN"], -0.035, 0.035),
        "Its loss less the GRU's": Figure(losses["transformer"] - losses["GRU"], 0.01, 0.1),
        "With no mask: test loss": Figure(cell["cheat_run"].val_loss[-1], 0, 0.02),
        "Its mean weight on the next step": Figure(copied, 0.6, 1),
        "With the mask: change before an altered letter": Figure(
            cell["moved"]["causal"][:4].max(), 0, 0
        ),
    }


RESULTS = {"16_recurrent_networks": recurrent_results, "17_attention": attention_results}


@pytest.fixture(scope="module")
def sixteen():
    return run_lesson("16")


@pytest.fixture(scope="module")
def seventeen():
    return run_lesson("17")


def test_16(sixteen):
    cell = sixteen
    assert {name: f for name, f in recurrent_results(cell).items() if not f.holds} == {}
    assert np.sum(cell["names"].y_train >= 0) == approx(32_000, abs=1000)
    assert "marlina" not in cell["names"].train_words
    assert sum(word in cell["names"].train_words for word in cell["rnn"].sample(8, seed=1)) < 4
    after_q, after_a = map(cell["bigram"].next_probabilities, "qa")
    assert after_q[cell["letters"].index("u")] > 0.85 and after_a.argmax() == 0
    assert cell["h3"] > 0.5 and cell["x3"] == 0
    by_layer = cell["cell"].grad_weight.item(), cell["cell"].grad_recurrent_weight.item()
    assert by_layer == approx((cell["grad_w"], cell["grad_u"]))
    assert [held[-1] for held in cell["held"].values()] == approx([0, 0.015, 0.67], abs=0.005)


def test_16_the_recipe_for_words_of_your_own(sixteen):
    book = read_notebook(shipped("lessons", "16_recurrent_networks"))
    (recipe,) = re.findall(r"```python\n(.*?)```", "".join(c.source for c in book.cells), re.S)
    words = [f"Saint-{name.title()}" for name in sixteen["names"].test_words[:300]]
    cell = {**sixteen, "words": words}
    run_cell(recipe, cell)
    assert np.mean([word.startswith("Saint-") for word in cell["writer"].sample(50)]) > 0.5


def test_16_the_writer(sixteen):
    rnn, letters = sixteen["rnn"], sixteen["letters"]
    panel = widgets.NameWriter(rnn, known=sixteen["names"].train_words)
    assert all(word.startswith("mar") for word in panel.words)
    marks = [mark.style["text"] for mark in panel.draw().charts[2].marks]
    assert [text.endswith("*") for text in marks] == [w in panel.known for w in panel.words]
    assert "“.zo”" in caption(panel, start="Zoë!") and "left out" in caption(panel)
    assert "first 13 letters" in caption(panel, start="a" * 30)

    cold, usual, hot = (rnn.sample(200, temperature) for temperature in (0.2, 1, 3))
    known = [np.mean([word in panel.known for word in words]) for words in (cold, usual, hot)]
    assert known[0] > 2 * known[1] > 4 * known[2] and len(set(cold)) < 0.7 * len(set(usual))
    short, long = map(rnn.next_probabilities, ("an", "wilson"))
    assert long.argmax() == letters.index(".") and long[0] > 0.4 and short[0] < 0.1


def test_16_the_gradient_through_time():
    panel = widgets.GradientThroughTime()
    assert 1e-9 < panel.plain[-1] < 1e-6 and panel.gated[-1] < 1e-4
    for scale, low, high in (0.5, 0, 1e-12), (1.6, 0.3, 3), (1.7, 0.3, 3), (3, 1e4, np.inf):
        panel.scale.value = scale
        assert low < panel.plain[-1] < high
    panel.keep_bias.value = 5
    assert 0.02 < panel.gated[-1] < 0.1


def test_17(seventeen):
    cell = seventeen
    assert {name: f for name, f in attention_results(cell).items() if not f.holds} == {}
    assert cell["weights"][1] > 0.85
    plain, scaled = cell["largest"].values()
    assert plain == sorted(plain) and plain[-1] > 0.9 and scaled[2:] == approx([0.36] * 4, abs=0.02)
    assert cell["follower"].answer("networks") == "okwersnt"
    assert cell["follower"].attention("networks")[0, 1].argmax() == "networks".index("k")
    row_of_r = dict(zip("networks", cell["follower"].attention("networks")[0, 5], strict=True))
    assert min(row_of_r["s"], row_of_r["t"]) > 0.3
    assert cell["reverser"].answer("networks") == "skrowten"
    one, other = map(cell["lost"].answer, ("networks", "worksnet"))
    assert other == one[3:] + one[:3]
    assert cell["first"] == approx(ann.LayerNorm(4)(cell["two_steps"])[1], abs=1e-4)
    assert cell["moved"]["causal"][4:].min() > 0.1 and cell["moved"]["no mask"][3] > 10


def test_17_the_maps(seventeen):
    follower, reverser, model = (seventeen[n] for n in ("follower", "reverser", "transformer"))
    panel = widgets.AttentionMap({"next": follower, "reversal": reverser})
    assert "“b”, reads most from “d”" in caption(panel, row=0, text="badge")
    assert "“b”, reads most from “c”" in caption(panel, text="badgec")
    assert [follower.answer(text)[0] for text in ("badge", "badgec")] == ["d", "c"]
    assert "is “nbabab”" in caption(panel, text="banana")
    weights = follower.attention("banana")[0, 0]
    assert weights[2] == approx(weights[4]) and weights[2] + weights[4] > 0.5
    assert "“ada.....” is “.....ada”" in caption(panel, choice="reversal", text="ada")
    assert reverser.attention("ada.....") == approx(reverser.attention("networks"), abs=0.1)

    panel, maps = widgets.AttentionMap(model, text="christina"), model.attention(".christina")
    assert len(panel.draw().charts) == 5 and "first 11 letters" in caption(panel, text="a" * 20)
    assert model.attention(".chris") == approx(maps[:, :6, :6], abs=1e-5)
    assert np.mean(maps[0, 3:].argmax(axis=1) != maps[1:, 3:].argmax(axis=2)) > 0.5
    starts = np.bincount(seventeen["names"].y_train[:, 0], minlength=27)
    assert model.next_probabilities() == approx(starts / starts.sum(), abs=0.015)
