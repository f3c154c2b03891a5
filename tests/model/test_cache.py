import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import chesslogic
from chesslogic.system import cache
from chesslogic.system.files import shipped

posix = pytest.mark.skipif(os.name != "posix", reason="needs owners, modes and pipes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHESSLOGIC_CACHE", str(tmp_path / "deep" / "cache"))
    return tmp_path / "deep" / "cache"


def file_of(folder, name, data):
    before = set(folder.glob("*"))
    cache.write(name, data)
    (path,) = set(folder.glob("*")) - before
    return path


@pytest.mark.parametrize("name", ["plain", "", "../../up", "nul\0 \udc80 é", "x" * 5000], ids=range(5))
def test_any_name_keeps_what_was_last_written(folder, name):
    assert cache.read(name) is None
    for data in (b"first\r\n\x1a", b""):
        cache.write(name, data)
        assert cache.read(name) == data
    assert len(list(folder.iterdir())) == 1


def test_a_damaged_entry_is_missing_until_it_is_written_again(folder):
    path = file_of(folder, "a", b"data")
    whole = path.read_bytes()
    cut = [whole[:at] for at in range(len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in (*cut, *flipped, whole + b"\0", file_of(folder, "b", b"other").read_bytes()):
        path.write_bytes(damaged)
        assert cache.read("a") is None
    cache.write("a", b"data")
    assert cache.read("a") == b"data"


def test_a_folder_that_cannot_be_used_is_no_error(folder):
    folder.parent.write_text("a file is in the way")
    cache.write("a", b"data")
    assert cache.read("a") is None


def test_a_failed_write_leaves_no_draft(folder):
    path = file_of(folder, "a", b"data")
    path.unlink()
    path.mkdir()
    cache.write("a", b"data")
    assert cache.read("a") is None
    assert list(folder.iterdir()) == [path]


@posix
def test_entries_are_private_and_others_are_not_trusted(folder, monkeypatch):
    path = file_of(folder, "a", b"data")
    assert (folder.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)
    with monkeypatch.context() as patch:
        patch.setattr(os, "geteuid", lambda: path.stat().st_uid + 1)
        assert cache.read("a") is None
    path.chmod(0o666)
    assert cache.read("a") is None
    path.unlink()
    os.mkfifo(path, 0o600)
    assert cache.read("a") is None


def test_the_least_recently_used_go_first_and_only_ours(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 35_000)
    for age, name in enumerate("abc"):
        os.utime(file_of(folder, name, bytes(10_000)), (age + 1, age + 1))
    foreign = folder / "notes.chesslogic"
    foreign.write_bytes(bytes(50_000))
    os.utime(foreign, (0, 0))
    assert cache.read("a")
    cache.write("d", bytes(10_000))
    cache.write("e", bytes(40_000))
    assert [name for name in "abcde" if cache.read(name)] == ["a", "c", "d"]
    assert foreign.exists()


def test_a_full_cache_is_seldom_measured(folder, monkeypatch):
    scans, scandir = [], os.scandir
    monkeypatch.setattr(cache, "MOST_BYTES", 800_000)
    monkeypatch.setattr(os, "scandir", lambda path: scans.append(path) or scandir(path))
    for name in range(200):
        cache.write(str(name), bytes(10_000))
    assert len(scans) < 15
    assert 650_000 < sum(path.stat().st_size for path in folder.iterdir()) <= 800_000


@posix
def test_readers_see_whole_entries_while_others_write(folder):
    versions = [bytes([n]) * 100_000 for n in range(4)]

    def churn(data):
        return {cache.write("a", data) or cache.read("a") for _ in range(20)}

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(churn, versions)) <= set(versions)
    assert len(list(folder.iterdir())) == 1


def test_the_digest_follows_source_and_grammar(tmp_path):
    package = tmp_path / "chesslogic"
    shutil.copytree(Path(chesslogic.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(shipped("grammar"), package / "grammar", dirs_exist_ok=True)

    def digest():
        code = "from chesslogic.system.cache import source_digest; print(source_digest())"
        return subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": tmp_path}
        )

    seen = [digest()]
    assert digest() == seen[0]
    for path in (package / "solver" / "solver.py", package / "grammar" / "fen.lark"):
        path.write_bytes(path.read_bytes().swapcase())
        seen.append(digest())
    assert len(set(seen)) == 3
