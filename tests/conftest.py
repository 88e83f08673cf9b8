import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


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
