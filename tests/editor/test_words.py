"""The highlighters and the hovers know the words of the grammar, and every built-in."""

import json
import re
import runpy
import sys
import tomllib
from importlib.metadata import EntryPoint

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments import token
from support import EXHAUSTIVE, ROOT

import chesslogic
from chesslogic.api.editing.hovers import meanings
from chesslogic.language import vocabulary
from chesslogic.render.highlighter import spans
from chesslogic.render.lexer import RulesLexer
from chesslogic.syntax import scanner
from chesslogic.syntax.grammars import parser

EXTENSION = ROOT / "editors" / "vscode"
TEXTMATE = json.loads((EXTENSION / "syntaxes" / "chesslogic.tmLanguage.json").read_text(encoding="utf-8"))
SELF_EVIDENT = {"and", "or", "not", "in", "not in", "if", "else", "for", "from", "to"}


def keywords_of(grammar):
    """Read from the text of the .lark file, so as not to rest on the code under test."""
    text = (ROOT / "grammar" / f"{grammar}.lark").read_text(encoding="utf-8").replace(r"\s+", " ")
    found = re.findall(r"(?m)^[A-Z_]+(?:\.\d)?: /([a-z ]*)(?:\(([a-z| ]+)\))?\\b/", text)
    assert len(found) == text.count(r"\b/")
    return {head + each for head, group in found for each in group.split("|")}


def textmate_keywords(patterns):
    last = [each for each in patterns if each.get("name") == "keyword.control.chesslogic"][-1]
    return set(last["match"].removeprefix(r"\b(").removesuffix(r")\b").replace(r"\s+", " ").split("|"))


def test_textmate_has_the_grammars_keywords():
    [in_tests] = [each["patterns"] for each in TEXTMATE["patterns"] if "patterns" in each]
    assert textmate_keywords(TEXTMATE["patterns"]) == keywords_of("rules"), "run python editors/textmate.py"
    assert textmate_keywords(in_tests) == keywords_of("tests")
    assert runpy.run_path(str(ROOT / "editors" / "textmate.py"))["grammar"]() == TEXTMATE


def test_the_extension_names_its_own_files():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    [language], [grammar] = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert all(
        (EXTENSION / path).is_file()
        for path in (manifest["main"], language["configuration"], grammar["path"])
    )
    assert grammar["scopeName"] == TEXTMATE["scopeName"]


@pytest.mark.parametrize("grammar", ["rules", "tests"])
def test_pygments_has_the_grammars_keywords(grammar):
    known = {word for words in scanner.keywords(grammar == "tests").values() for word in words}
    assert known == keywords_of(grammar)
    for word in known:
        # No name can follow the board, so here each word is a keyword or nothing.
        assert (token.Keyword, word) in RulesLexer().get_tokens(f"board 8 x 8 {word}")


def test_the_scanner_reads_shipped_files_as_lark_does():
    built = parser("rules", "file")
    for path in sorted((ROOT / "rules").rglob("*.rules"))[:: 1 if EXHAUSTIVE else 8]:
        text = path.read_text(encoding="utf-8")
        theirs = {
            (each.start_pos, each.type)
            for each in built.parse_interactive(text).iter_parse()
            if each.type != "BLOCK"
        }
        ours = [each for each in scanner.scan(text) if each.terminal != scanner.COMMENT]
        assert {
            (each.start, each.terminal) for each in ours if each.after[:2] != ("_TEST", "STRING")
        } == theirs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let start = to.rank # c", "keyword:let definition:start operator:= built-in:to comment:#"),
        (
            "goes if from in 1..2",
            "keyword:goes keyword:if built-in:from keyword:in number:1 operator:.. number:2",
        ),
        ("any(kind for kind in x)", "built-in:any built-in:kind keyword:for keyword:in"),
        (
            'let a =\npiece B "unclosed',
            'keyword:let definition:a operator:= keyword:piece piece:B string:"unclosed',
        ),
    ],
)
def test_a_word_is_a_keyword_only_where_one_can_stand(text, expected):
    assert [
        f"{style}:{part.split()[0]}" for style, part in spans(text) if style != "plain"
    ] == expected.split()


@given(
    st.lists(st.sampled_from([*sorted(keywords_of("rules")), *'"#(){}\n  é🐫=', '"""', 'test "" {'])).map(
        "".join
    )
)
def test_spans_join_up_to_any_text(text):
    assert "".join(part for _, part in spans(text)) == text


def test_the_entry_point_is_the_lexer():
    points = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["entry-points"]
    assert EntryPoint("chesslogic", points["pygments.lexers"]["chesslogic"], "").load() is RulesLexer


@pytest.mark.parametrize("name", [["koeko"], ["Rook", "--rules", "chess"]])
def test_list_is_in_colour_only_on_a_terminal(cli, monkeypatch, name):
    plain = cli("list", *name).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = cli("list", *name).out
    assert coloured != plain == re.sub("\x1b\\[[0-9;]*m", "", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli("list", *name).out == plain


def test_a_files_own_escapes_never_reach_the_terminal():
    from chesslogic.render.lexer import for_terminal

    assert "\x1b]" not in for_terminal('about "\x1b]0;title\x07"')


def test_every_built_in_has_a_meaning(monkeypatch, write):
    """For an unknown name, the checker looks for a near one among all that it knows."""
    known = set()
    monkeypatch.setattr(
        "chesslogic.language.expressions.suggestion", lambda _, names: known.update(names) or ""
    )
    monkeypatch.setattr("chesslogic.language.names.Namespace.names_in", lambda *_: [])
    with pytest.raises(chesslogic.RuleError):
        chesslogic.load(write("board 8 x 8\nforbid if oops"))
    assert known == vocabulary.VALUES | vocabulary.FUNCTIONS == set(meanings("builtins"))


def test_every_keyword_has_a_meaning():
    assert set(meanings("keywords")) == keywords_of("rules") - SELF_EVIDENT
    assert set(meanings("steps")) == keywords_of("tests")
