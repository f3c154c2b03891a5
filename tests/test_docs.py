"""The examples in the README and the manual are run, and their links followed.

A `rules` block must pass lint and its tests. A `rules draft` block shows a slip, so lint must object to it.
"""

import doctest
import re
import shlex
import shutil
from importlib.util import find_spec

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = re.compile(r"(?ms)^```([\w ]+)\n(.*?)^```")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, cli, tables, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for kind, block in BLOCKS.findall(text):
        if kind in ("rules", "rules draft"):
            named = re.match(r"# (\w+\.rules)\n", block)
            path = tmp_path / (named[1] if named else "example.rules")
            path.write_text(block, encoding="utf-8")
            assert (cli("lint", path).out == "no problems\n") == (kind == "rules"), block
            assert cli("test", path).status == 0
        elif kind == "console":
            for command, expected in re.findall(r"(?m)^\$ chesslogic (.*)\n((?:(?!\$ ).*\n)*)", block):
                status, out, err = cli(*shlex.split(command, comments=True))
                assert status == 0, err
                shown = err + out if expected.startswith("warning:") else out
                assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown
        elif kind == "pycon" and ("pettingzoo" not in block or find_spec("pettingzoo")):
            examples = doctest.DocTestParser().get_doctest(block, {}, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(examples).failed == 0


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCKS.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = BLOCKS.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_catalogue_is_up_to_date(cli):
    assert (ROOT / "docs" / "catalogue.md").read_text(encoding="utf-8") == cli("list", "--markdown").out
