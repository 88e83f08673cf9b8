import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out notebooks and long training")


def is_slow(item):
    from annlab.checks import Goal
    from annlab.checks.catalogue import EXERCISES

    given = getattr(getattr(item, "callspec", None), "params", {})
    exercise = given.get("exercise") or EXERCISES.get(given.get("id"))
    marked = {"kernel", "browser", "slow"} & {mark.name for mark in item.iter_markers()}
    return marked or isinstance(exercise, Goal) or "lesson" in item.nodeid.partition("[")[0]


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = [item for item in items if item.path.suffix == ".py" and not is_slow(item)]


@pytest.fixture(autouse=True)
def away_from_the_user(tmp_path, monkeypatch):
    """No test reads or writes the user's own course, and each starts with no progress."""
    from annlab.course import folder, notebook

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    for name in "HOME", "USERPROFILE", "XDG_STATE_HOME":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr(folder, "last_used_note", lambda: tmp_path / "home" / "last-folder")
    notebook.progress_in.cache_clear()


@pytest.fixture
def course(tmp_path):
    from annlab.course.folder import prepare

    folder = tmp_path / "my course é"
    prepare(folder)
    return folder
