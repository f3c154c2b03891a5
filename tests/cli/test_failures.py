import json
import os
import shlex
import subprocess
import sys

import pytest

from chesslogic import TimeLimitError

FAILING = "use chess\n" + "".join(f'test "{n}{"x" * 3000}" {{ check }}\n' for n in range(8))
TWO_KINGS_IN_CHECK = "4k3/4R3/8/8/8/8/4r3/4K3 w - - 0 1"
ENDLESS = ("place", "KQRBN", "true", "--all")

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
full_disk = pytest.mark.skipif(
    not os.path.exists("/dev/full"), reason="there is no device that is always full"
)


@pytest.fixture(params=["", "1"], ids=["buffered", "unbuffered"])
def process(request):
    def run(*arguments, redirect="", unread=None, before=""):
        """`unread` names the stream that goes into a pipe whose reader has left."""
        reading, writing = os.pipe()
        os.close(reading)
        command = shlex.join([sys.executable, "-m", "chesslogic", *map(str, arguments)])
        pipes = {name: writing if name == unread else subprocess.PIPE for name in ("stdout", "stderr")}
        environment = {**os.environ, "PYTHONUNBUFFERED": request.param}
        done = subprocess.run(
            f"{before} exec {command} {redirect}", shell=True, text=True, env=environment, timeout=60, **pipes
        )
        os.close(writing)
        return done.returncode, done.stdout, done.stderr

    return run


@posix
def test_a_closed_pipe_keeps_the_verdict(process, write):
    for arguments, status in [
        (("test", write(FAILING)), 1),
        (("test", write(FAILING), "--json"), 1),
        (("lint", write("use chees", "typo.rules")), 1),
        (("moves", "start"), 0),
        (("--help",), 0),
        (ENDLESS, 0),
    ]:
        assert process(*arguments, unread="stdout")[::2] == (status, "")
    assert process("place", "KQRBN", "true", "--count", "--time-limit", "0.05", unread="stdout")[0] == 3


@posix
@pytest.mark.parametrize(
    "how",
    [{"redirect": "2>&-"}, {"unread": "stderr"}, pytest.param({"redirect": "2>/dev/full"}, marks=full_disk)],
)
def test_a_lost_warning_or_error_changes_nothing_else(process, cli, how):
    assert "warning" in cli("check", TWO_KINGS_IN_CHECK).err
    assert process("check", TWO_KINGS_IN_CHECK, **how)[:2] == (0, "R Check\n")
    assert process("check", "nonsense", **how)[:2] == (2, "")


@posix
@pytest.mark.parametrize("redirect", [">&-", "<&- >&-", pytest.param(">/dev/full", marks=full_disk)])
def test_an_answer_that_cannot_be_written_is_an_error(process, redirect):
    for arguments in (("check", "start"), ("show", "start", "--svg", "-")):
        status, _, err = process(*arguments, redirect=redirect)
        assert (status, err.count("\n")) == (2, 1)
        assert err.startswith("error: standard output: ")


@posix
def test_an_answer_that_is_cut_short_is_an_error(process, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # The limit would cut bytecode files short too.
    target = shlex.quote(str(tmp_path / "out"))
    assert process("list", "--rules", "fairy", before="ulimit -f 1;", redirect=f">{target}")[0] == 2


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        (["check", "start", "--jsno"], "usage", "--jsno"),
        (["perft", "start"], "usage", "--depth"),
        (["frobnicate"], "usage", "No such command"),
        (["check", "8/8 w"], "position", "ranks"),
        (["moves", "start", "--after", "e5"], "illegal move", "e5 is illegal"),
        (["moves", "start", "--rules", "shoggi"], "rule", "did you mean"),
        (["show", "start", "--svg", "-"], "usage", "give one of them"),
        (["show", "start", "--test"], "usage", "give one of them"),
        (["search", "mate", "examples/attacks.pgn", "--format", "pgn"], "usage", "give one of them"),
        (["list", "--markdown"], "usage", "--markdown"),
        (["show", "start", "--svg", "no/such/folder.svg"], "system", "folder.svg"),
    ],
)
def test_errors_in_json(cli, arguments, kind, cause):
    status, out, err = cli(*arguments, "--json")
    error = json.loads(err)
    assert (status, out, error["status"], error["kind"]) == (2, "", 2, kind)
    assert cause in error["error"]


def test_an_error_in_json_has_its_place(cli, write):
    path = write("use chess\nlet a = ?")
    error = json.loads(cli("check", "start", "--json", "--rules", path).err)
    assert (error["file"], error["line"], error["column"]) == (str(path), 2, 9)
    assert cli("check", "--", "--json").err.startswith("error: ")


@pytest.mark.parametrize(
    ("error", "status", "kind"),
    [
        (EOFError(), 70, "internal"),
        (ZeroDivisionError(), 70, "internal"),
        (KeyboardInterrupt(), 130, "interrupted"),
        (BrokenPipeError(32, "a worker's pipe"), 2, "system"),
        (TimeLimitError("too slow"), 3, "time limit"),
        (SystemExit("a library gives up"), 2, "input"),
        (SystemExit(143), 143, None),
    ],
)
def test_no_failure_passes_for_another(cli, monkeypatch, error, status, kind):
    def fail(_):
        raise error

    monkeypatch.setattr("chesslogic.cli.arguments.load_rules", fail)
    monkeypatch.delenv("CHESSLOGIC_DEBUG")
    result = cli("check", "start", "--json")
    assert (result.status, json.loads(result.err or "{}").get("kind")) == (status, kind)


def test_show_refuses_moves_for_a_piece(cli):
    status, out, err = cli("show", "Knight", "--after", "e4")
    assert (status, out, "not a piece" in err) == (2, "", True)
