"""The course in real JupyterLab, in Chromium."""

import json
import re
import socket
import urllib.error
import urllib.request
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from annlab.checks import LESSONS
from tests.cells import code_cells
from tests.lab import choose, require_chromium, run_all, start_lab, wait_until_idle

pytestmark = pytest.mark.browser

IMPORT = "import annlab as ann\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    require_chromium()
    # A user whose own settings would open Jupyter to everyone, and run the wrong Python.
    scratch = tmp_path_factory.mktemp("lab")
    careless = {"ServerApp": {"ip": "0.0.0.0", "token": ""}, "IdentityProvider": {"token": ""}}
    stale = {"argv": ["no-such-python"], "display_name": "Stale", "language": "python"}
    for name, content in [
        ("jupyter_config_dir/jupyter_server_config.json", careless),
        ("jupyter_data_dir/kernels/python3/kernel.json", stale),
    ]:
        (scratch / name).parent.mkdir(parents=True)
        (scratch / name).write_text(json.dumps(content))
    with start_lab(scratch) as lab:
        yield lab


@pytest.fixture
def lab(server):
    yield server
    server.close_windows()


def serial(page):
    return int(page.locator(".annlab-canvas").get_attribute("data-serial"))


def pixels(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def test_the_server_listens_on_loopback_and_wants_its_token(lab):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(f"{lab.address}/api/contents")
    with pytest.raises(OSError):  # a server on every address would answer here too
        socket.create_connection(("127.0.0.2", urlparse(lab.address).port), timeout=2)


def test_a_newcomer_goes_from_the_welcome_page_to_a_solved_exercise_offline(lab):
    page = lab.browser.new_page(viewport={"width": 1250, "height": 4000})
    hosts = set()
    page.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
    page.goto(f"{lab.address}/?token={lab.token}")
    wait_until_idle(page)
    page.get_by_role("link", name="Workbook 02").click()
    expect(page.get_by_role("heading", name="Workbook 02")).to_be_visible()
    wait_until_idle(page)
    answer = page.locator(".jp-CodeCell .cm-content", has_text="def step")
    for code, feedback in ("x > theta", "look at your comparison"), ("x >= theta", "correct"):
        answer.fill(f"def step(x, theta): return {code}")
        run_all(page)
        expect(page.locator(".annlab-box").first).to_contain_text(feedback)
    expect(page.locator(".annlab-box", has_text="not attempted")).to_have_count(7)
    page.get_by_role("tab", name="welcome.ipynb").click()
    run_all(page)
    expect(page.get_by_role("row", name="Workbook 02")).to_contain_text("1 of 8")
    assert hosts - {None} == {"127.0.0.1"}


def test_an_error_in_an_answer_shows_the_learners_line(lab):
    page = lab.run(
        "def step(x, theta):\n    return x >= thetta", IMPORT + "ann.check('step', step)"
    )
    expect(page.locator(".annlab-box")).to_contain_text("line 2, in step: return x >= thetta")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_each_lesson_runs_and_each_of_its_controls_answers_the_keyboard(lab, lesson):
    page = lab.visit(f"lessons/{lesson.stem}.ipynb", height=20_000)
    crashes = []
    page.on("pageerror", lambda error: crashes.append(error))
    run_all(page)
    expected = sum("ann.widgets." in source for source in code_cells("lessons", lesson.stem))
    expect(page.locator(".annlab-canvas[data-serial]")).to_have_count(expected)
    page.set_viewport_size({"width": 1250, "height": 1000})
    for panel in page.locator(".annlab-panel").all():
        panel.scroll_into_view_if_needed()
        canvas = panel.locator(".annlab-canvas")
        # Backwards, since a control may hide those after it.
        for control in reversed(panel.locator("[role=slider], select:visible:enabled").all()):
            expect(control).to_have_accessible_name(re.compile(r"\w"))
            before = canvas.get_attribute("data-serial")
            control.press("End")
            control.press("Home")
            expect(canvas).not_to_have_attribute("data-serial", before)
        expect(panel.locator(".annlab-error")).to_be_empty()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    expect(page.locator(".jp-OutputArea img:not([alt]), .annlab-panel img")).to_have_count(0)
    assert not crashes


def test_click_drag_and_keyboard_all_move_the_input(lab):
    page = lab.run(IMPORT + "panel = ann.widgets.Slopes()\npanel")
    chart, caption = page.get_by_role("application").first, page.locator(".annlab-caption")
    box = chart.bounding_box()
    left, width, y = box["x"] + 53, box["width"] - 65, box["y"] + 150
    before = pixels(chart)
    page.mouse.move(left + width * 1.2 / 5.3, y)
    page.mouse.down()
    expect(caption).to_contain_text("From x = −1,")
    page.mouse.move(left + width * 3.7 / 5.3, y, steps=40)
    page.mouse.up()
    expect(caption).to_contain_text("From x = 1.5,")
    assert pixels(chart) != before
    for key in "ArrowLeft", "ArrowLeft", "Enter":
        chart.press(key)
    expect(caption).to_contain_text("From x = 0.2,")


def test_the_playground_learns_drawn_points_and_hands_its_network_back(lab):
    page = lab.run(
        IMPORT + "playground = ann.widgets.Playground()\nplayground", "pass", height=1400
    )
    caption, plane = page.locator(".annlab-caption"), page.get_by_role("application").nth(1)
    page.get_by_label("Data", exact=True).select_option("only my points")
    expect(caption).to_contain_text("click or drag")
    for label, (x, y) in enumerate([(120, 90), (280, 90), (200, 260)]):
        before = serial(page)
        page.get_by_label("Draw class").select_option(str(label))
        page.wait_for_function(f"document.querySelector('[data-serial]').dataset.serial > {before}")
        plane.click(position={"x": x, "y": y})
    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text(re.compile(r"Epoch \d{3,}.*accuracy 100%"))
    page.get_by_role("button", name="Pause").click()
    cell = page.locator(".jp-CodeCell .cm-content").last
    cell.fill("print('classes', playground.net.predict(playground.data.x_train))")
    cell.press("Shift+Enter")
    expect(page.get_by_text("classes [0 1 2]")).to_be_visible()


def test_play_pause_step_and_reset(lab):
    page = lab.run(IMPORT + "ann.widgets.Synapses()")
    caption = page.locator(".annlab-caption")
    page.get_by_role("button", name="Step").press("Enter")
    expect(caption).to_contain_text("At 20 ms")
    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text(re.compile(r"At ([3-9]\d|\d{3,}) ms"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.wait_for_timeout(500)
    paused = serial(page)
    page.wait_for_timeout(500)
    assert serial(page) == paused
    page.get_by_role("button", name="Reset").click()
    expect(caption).to_contain_text("At 10 ms")


def test_rerunning_or_clearing_a_playing_panel_leaves_nothing_running(lab):
    page = lab.run(
        IMPORT + "panel = ann.widgets.Synapses()\npanel.play()\npanel",
        "from ipywidgets.widgets.widget import _instances\nprint('widgets', len(_instances))",
    )
    count = page.get_by_text(re.compile(r"widgets \d+"))
    first = count.text_content()
    for _ in range(3):
        run_all(page)
    expect(page.locator(".annlab-canvas")).to_have_count(1)
    assert count.text_content() == first

    page.locator(".annlab-canvas").scroll_into_view_if_needed()  # Play waits while it is unseen
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.sent = 0;
        WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
    }""")
    page.wait_for_function("window.sent > 10")
    choose(page, "Edit", "Clear Outputs of All Cells")
    page.wait_for_timeout(500)
    sent = page.evaluate("window.sent")
    page.wait_for_timeout(500)
    assert page.evaluate("window.sent") == sent


def test_an_error_is_shown_in_the_panel_as_text(lab):
    page = lab.run(
        IMPORT + "class Fragile(ann.widgets.Synapses):\n"
        "    def tick(self, seconds): raise ValueError('<b>too hot</b>')\nFragile()"
    )
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".annlab-error")).to_contain_text("ValueError: <b>too hot</b>")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


COUNT_WHITE = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, i) => i % 4 == 2 && value > 230 && data[i + 1] > 200).length;
}"""


def test_a_panel_fits_a_narrow_dense_screen_and_follows_the_theme(lab):
    page = lab.run(IMPORT + "ann.widgets.SpikingNeuron()", width=800, scale=2)
    first, second = page.locator(".annlab-charts canvas").first, page.get_by_role("application")
    expect(second).to_be_visible()
    assert second.bounding_box()["y"] > first.bounding_box()["y"] + 200
    assert first.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
    assert page.locator(".annlab-panel").evaluate("p => p.scrollWidth <= p.clientWidth")
    assert first.evaluate(COUNT_WHITE) == 0
    choose(page, "Settings", "Theme", "JupyterLab Dark")
    page.wait_for_function(f"c => ({COUNT_WHITE})(c) > 500", arg=first.element_handle())
