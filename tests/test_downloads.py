"""The full picture sets, with a tiny stand-in served on loopback."""

import functools
import gzip
import hashlib
import http.server
import threading

import numpy as np
import pytest

from annlab import datasets
from annlab.datasets import downloads

PICTURES, LABELS = np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 11, np.uint8([7, 2])


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder that the second of two mirrors serves. The first has nothing."""
    folder, contents = tmp_path / "site", [idx(PICTURES), idx(LABELS)] * 2
    folder.mkdir()
    for part, content in zip(downloads.PARTS, contents, strict=True):
        (folder / f"{part}.gz").write_bytes(gzip.compress(content))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        mirrors = [f"http://127.0.0.1:{server.server_port}/{name}/" for name in ("gone", "site")]
        monkeypatch.setattr(downloads, "MIRRORS", {"mnist": mirrors})
        monkeypatch.setitem(
            downloads.CHECKSUMS, "mnist", [hashlib.sha256(c).hexdigest() for c in contents]
        )
        monkeypatch.setattr(downloads, "cache_folder", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


def is_whole(data):
    return np.allclose(data.x_test * 255, PICTURES[:, None]) and data.y_train.tolist() == [7, 2]


def test_a_download_is_cached_and_a_damaged_copy_fetched_again(site, tmp_path, capsys):
    assert is_whole(datasets.mnist(full=True))
    (tmp_path / "cache" / f"{downloads.PARTS[0]}.gz").write_bytes(b"half")
    assert is_whole(datasets.mnist(full=True))
    site.rename(tmp_path / "offline")
    capsys.readouterr()
    assert is_whole(datasets.mnist(full=True)) and not capsys.readouterr().out


@pytest.mark.parametrize("content", [b"<html>Sign in</html>", gzip.compress(b"other data")])
def test_a_wrong_download_is_refused_and_not_kept(site, tmp_path, content):
    (site / f"{downloads.PARTS[0]}.gz").write_bytes(content)
    with pytest.raises(ConnectionError, match=r"(?s)use the subset.*404.*damaged"):
        datasets.mnist(full=True)
    assert not (tmp_path / "cache").exists()


def test_a_folder_may_hold_the_files_as_sites_and_browsers_leave_them(site):
    assert is_whole(datasets.mnist(folder=site))
    (site / "raw").mkdir()
    for path in site.glob("*.gz"):
        name = path.stem.replace("-idx", ".idx").upper()
        (site / "raw" / name).write_bytes(gzip.decompress(path.read_bytes()))
        path.unlink()
    assert is_whole(datasets.mnist(folder=str(site)))
    with pytest.raises(ValueError, match=r"TRAIN-IMAGES.*another data set"):
        datasets.fashion_mnist(folder=site)
    with pytest.raises(FileNotFoundError, match="no folder"):
        datasets.mnist(folder=site / "elsewhere")
