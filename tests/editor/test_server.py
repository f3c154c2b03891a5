"""The language server, as an editor sees it."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXHAUSTIVE, ROOT

CAMEL = 'use chess\npiece Camel "C" { goes if leap(1, 3) }\n'
# Lint must try this clause from each of 676 squares before it can say that it never holds.
SLOW = """board 26 x 26
let spare = 1
piece Snail "S" { goes if count(a.file + b.rank == dx + dy for a in squares, b in a1..z9) < 0 }
"""


def place(found):
    return found.range.start.line, found.range.start.character, found.range.end.character


def test_errors_and_warnings_follow_unsaved_text(editor):
    editor.type(CAMEL.replace("leap", "lep"))
    [error] = editor.diagnostics(saying="unknown name 'lep'; did you mean 'leap'?")
    assert (place(error), error.severity) == ((1, 26, 29), 1)
    editor.type(CAMEL.replace("leap(1, 3)", "dx > 20"))
    [warning] = editor.diagnostics(saying="can never hold")
    assert (place(warning), warning.severity) == ((1, 18, 33), 2)
    editor.type(CAMEL)
    assert editor.diagnostics() == []
    assert not list(editor.folder.iterdir())


def test_a_new_document_needs_no_file(editor):
    editor.type("use ches", "untitled:Untitled-1")
    [error] = editor.diagnostics("untitled:Untitled-1", saying="did you mean 'chess'?")
    assert place(error) == (0, 4, 8)


def test_positions_count_utf16_units_and_only_real_line_ends(editor):
    text = '\ufeffuse chess # \f\u2028\r\npiece Camel "C" { about "🐫🐫" goes if le‸ap(1, 3) and oops }\r\n'
    assert place(editor.at("hover", text)) == (1, 39, 43)
    assert [place(error) for error in editor.diagnostics(saying="oops")] == [(1, 54, 58)]


def test_a_file_follows_the_files_that_it_uses(editor):
    base = editor.folder / "my parts" / "base.rules"
    editor.type('# Mine\nuse "my parts/base.rules"\npiece Camel "C" { goes if far }')
    editor.diagnostics(saying=f"there is no rule file {Path('my parts', 'base.rules')}")
    base.parent.mkdir()
    base.write_text("use chess\nlet far = leap(1, 3)")
    assert editor.registered == ["workspace/didChangeWatchedFiles"]
    editor.tell("workspace/didChangeWatchedFiles", changes=[{"uri": base.as_uri(), "type": 1}])
    editor.diagnostics()

    editor.type("use chess\nlet far = oops", "my parts/base.rules")
    [error] = editor.diagnostics(saying="base.rules:2:11: unknown name 'oops'")
    [cause] = error.related_information
    assert (place(error), cause.location.uri, place(cause.location)) == (
        (1, 4, 25),
        base.as_uri(),
        (1, 10, 14),
    )
    editor.close("my parts/base.rules")
    assert editor.diagnostics() == editor.diagnostics("my parts/base.rules") == []


def test_a_cycle_shows_in_both_files(editor):
    editor.type('use chess\nuse "b.rules"', "a.rules")
    editor.type('use chess\nuse "a.rules"', "b.rules")
    assert place(editor.diagnostics("a.rules", saying="a.rules -> b.rules -> a.rules")[0]) == (1, 4, 13)
    assert place(editor.diagnostics("b.rules", saying="b.rules -> a.rules -> b.rules")[0]) == (1, 4, 13)


def test_a_slow_rule_holds_nothing_up(editor):
    editor.type(SLOW)
    editor.diagnostics(saying="spare")
    assert "Every square" in editor.at("hover", SLOW.replace("squares", "squ‸ares")).contents.value
    editor.type(SLOW + "oops")
    assert editor.diagnostics(saying="'oops' can't stand here")


def test_time_limits_with_a_plain_editor_that_counts_bytes(start_editor, tmp_path):
    wishes = {"general": {"positionEncodings": ["utf-8"]}}
    editor = start_editor(tmp_path, "--stdio", "--time-limit", "0.2", capabilities=wishes)
    try:
        hover = editor.at("hover", SLOW.replace("Snail", "Schnecké‸"))
        assert place(hover) == (2, 6, 15)
        assert hover.contents.value.startswith(
            "No diagram: it did not finish within 0.05 s\n\n# mine.rules:3"
        )
        assert editor.diagnostics(saying="lint was stopped")[-1].severity == 3
    finally:
        editor.quit()


@pytest.mark.parametrize(
    ("text", "file", "line"),
    [
        ("use chess\npiece A { like Kni‸ght }", "chess.rules", "piece Knight"),
        ("use chess\npiece A { goes if ‸ride([(0, 1)], 2) }", "prelude.rules", "let ride(steps, most)"),
        ("use chess\npiece A { goes if ride‸([(0, 1), (1, 0)]) }", "prelude.rules", "let ride(steps) ="),
        ("use fairy, ko‸eko", "koeko.rules", "about"),
        ("use chess\nuse Grassh‸opper from fairy", "hoppers.rules", "piece Grasshopper"),
        ("use madrasi(r‸ex = true)", "madrasi.rules", "parameter rex"),
        ('use chess\nwithout "50-‸move rule"', "chess.rules", '"50-move rule"'),
        (
            "use chess\nprivate let clear(a, b) = true\nlet x = cl‸ear(a1, a2)",
            "mine.rules",
            "private let clear",
        ),
        ("use nonsense\nlet a = 1\nlet b = (‸a +", "mine.rules", "let a"),
        ("let unfinished = 1 +\nlet b = unfini‸shed", "mine.rules", "let unfinished"),
        ("let s = 1\nlet f(\ns) = s‸", "mine.rules", "s) = s"),
        ("let s = 1\nlet a = s‸ + 1\nwhere s = 2", "mine.rules", "where s"),
        ("let s = 1\nlet a = (s\nwhere s = 2) + s‸", "mine.rules", "let s"),
        ("let s = 1\nlet f(s) =\n{else: s‸}[s]", "mine.rules", "let f"),
        ("let s = 1\nlet f(s) = 1\nlet a = f‸({1: 2, 3: 4}[1])", "mine.rules", "let f"),
        ("let s = 1\nparameter f(\ns) = s‸", "mine.rules", "s) = s"),
        ("let s = 1\nuse madrasi(f(s) =\ns‸)", "mine.rules", "use madrasi"),
        ("let s = 1\nuse madrasi(f(s) = s, rex =\ns‸)", "mine.rules", "let s"),
        ("let f(s) = 1\nlet g(h) = h(1)\nlet a = g(f‸)", "mine.rules", "let f"),
        ("let s = 1\nlet a = any(empty(s‸)\nfor s in squares)", "mine.rules", "for s in"),
        ("let s = 1\nlet a = any(empty(s) for s in squares) and s‸", "mine.rules", "let s"),
    ],
)
def test_definition(editor, text, file, line):
    from pygls.uris import to_fs_path

    found = editor.at("definition", text)
    path = Path(to_fs_path(found.uri))
    lines = (path.read_text(encoding="utf-8") if path.exists() else text.replace("‸", "")).split("\n")
    assert path.name == file
    assert line in lines[found.range.start.line]


def test_a_shipped_file_opens_like_any_other(editor):
    uri, text = (path := ROOT / "rules" / "prelude.rules").as_uri(), path.read_text(encoding="utf-8")
    found = editor.at("definition", text.replace("= ride(", "= ri‸de("), uri)
    assert found.uri == uri
    assert text.split("\n")[found.range.start.line].startswith("let ride(steps, most)")
    assert editor.diagnostics(uri) == []


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        ("‸", "use,piece,forbid several,tally", "goes,empty"),
        ("use chess\npiece A { ‸", "goes,may promote", "let,empty"),
        ("use chess\nlet own = 1\npiece A { goes if em‸ }", "empty,leap,own,Knight,not,dx", "goes,then"),
        ("use chess\npiece A { goes for step in [1] if ‸", "step", "goes"),
        ("use chess\npiece A { goes if true then ‸", "cede,change side of", "empty"),
        ("use chess\npiece A { like Rook, ‸", "Knight", "empty,PROMOTIONS"),
        ("use chess\nlet a = (1 +\n‸", "piece,forbid", "goes"),
        ("use chess\nreset cl‸", "reset clock", "forbid several"),
        ("use ‸", "chess,circe", "empty"),
        ("use fairy/ho‸", "fairy/hoppers", "empty"),
        ("use Gra‸ from fairy", "Grasshopper", "circe"),
        ("use madrasi(‸", "rex", "empty"),
        ("use madrasi(f(near) = ‸", "near,empty", "goes"),
        ("let a = ne‸ where near = 1\nlet b = 1 where far = 2", "near", "far"),
        ("let own = 1\nextend let ‸", "own", "empty"),
        ('use "‸"', "other.rules", "mine.rules,chess"),
        ('use chess\nwithout "‸', "50-move rule,en passant", "Queen"),
        ("use chess\nforbid if last.‸", "mover,capture", "file"),
        ("use chess\nforbid if to.‸", "file,rank", "mover"),
        ('use chess\ncounter checks to 3 if check\nwin "x" if checks.‸', "mine,theirs", "file"),
        ("use chess\nattribute tired\non finish then give ‸", "tired,unmoved", "Knight"),
        ('use chess\ntest "t" { ‸', "picture,perft", "goes"),
        ("use chess # a com‸", "", "use,piece"),
        ('about "a ‸', "", "use,piece"),
    ],
)
def test_completion(editor, text, offered, not_offered):
    (editor.folder / "other.rules").touch()
    labels = {item.label for item in editor.at("completion", text)}
    assert labels >= set(filter(None, offered.split(",")))
    assert not labels & set(not_offered.split(","))


@pytest.mark.parametrize(
    ("text", "label", "start"), [("reset cl‸", "reset clock", 0), ("use fairy/ho‸", "fairy/hoppers", 4)]
)
def test_completion_replaces_all_that_was_typed(editor, text, label, start):
    [item] = [item for item in editor.at("completion", text) if item.label == label]
    assert place(item.text_edit) == (0, start, len(text) - 1)


def test_hover_draws_a_piece_as_show_does(editor, cli, write):
    value = editor.at("hover", CAMEL.replace("Camel", "Ca‸mel")).contents.value
    drawn = cli("show", "Camel", "--rules", write(CAMEL, "saved.rules")).out.split("\n", 1)[1]
    assert value == f"```text\n{drawn}```\n\n```chesslogic\n# mine.rules:2\n{CAMEL.splitlines()[1]}\n```"


def test_hover_has_every_diagram_of_a_piece(editor, cli, write):
    rules = 'use chess\npiece Ja‸nus "J" { moves if leap(1, 2) and from.rank == 2  moves if leap(0, 1) and from.rank == 7 }'
    drawn = cli("show", "Janus", "--rules", write(rules.replace("‸", ""), "saved.rules")).out
    assert drawn.count("Janus") > 1
    assert editor.at("hover", rules).contents.value.startswith(f"```text\n{drawn}```")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let a = bet‸ween(", "between(a, b)"),
        ("let a = cl‸ear(a1, a2)", "# No piece stands between the two squares.\nlet clear(a, b)"),
        ("let a = che‸ck", "The side to move is in check"),
        ("che‸ck if true", "Replaces the default meaning of check"),
        ('test "t" { che‸ck }', "check, no check"),
        ("let empty = 1\nlet a = em‸pty", "let empty = 1"),
        ("use ma‸drasi", 'about "'),
        ("use chess\nlet a = oops\nlet b = Ro‸ok", "No diagram: mine.rules:2: unknown name 'oops'"),
        ("# ``` <b>\nlet a‸ = 1", "````chesslogic\n# mine.rules:2\n# ``` <b>\nlet a = 1\n````"),
    ],
)
def test_hover(editor, text, words):
    assert words in editor.at("hover", text).contents.value


def test_comments_and_unknown_names_have_no_hover(editor):
    assert editor.at("hover", "# em‸pty") is editor.at("hover", "let a = oo‸ps") is None


def test_outline_keeps_what_is_half_typed(editor):
    text = """use chess
private let near(a, b) = true
royal piece Chief "C" { about "x" moves "step" if true  captures if (
}
tally passes = 0
forbid several "twins" if capture
on finish then set passes to 0
test "it moves" { check }
"""
    symbols = editor.ask("textDocument/documentSymbol", textDocument=editor.type(text))
    assert [(each.name, each.detail, each.range.start.line, each.range.end.line) for each in symbols] == [
        ("near", "private let", 1, 1),
        ("Chief", "royal piece", 2, 3),
        ("passes", "tally", 4, 4),
        ("twins", "forbid several", 5, 5),
        ("on finish", None, 6, 6),
        ("it moves", "test", 7, 7),
    ]
    assert [child.name for child in symbols[1].children] == ["step", "captures"]


def test_semantic_tokens(editor):
    document = editor.type('about "🐫" test "" { position """a\nb"""')
    data = editor.ask("textDocument/semanticTokens/full", textDocument=document).data
    legend = editor.offers.semantic_tokens_provider.legend.token_types
    assert [(*data[at : at + 3], legend[data[at + 3]]) for at in range(0, len(data), 5)] == [
        (0, 0, 5, "keyword"),
        (0, 6, 4, "string"),
        (0, 5, 4, "keyword"),
        (0, 5, 2, "string"),
        (0, 5, 8, "keyword"),
        (0, 9, 4, "string"),
        (1, 0, 4, "string"),
    ]


def test_every_request_is_answered_on_half_typed_text(editor):
    """An exception in the server would come back as an error, and be raised here."""
    draw, files = random.Random(1), sorted((ROOT / "rules" / "conditions").rglob("*.rules"))
    for _ in range(600 if EXHAUSTIVE else 10):
        whole = draw.choice(files).read_text(encoding="utf-8")
        cut = draw.randrange(len(whole))
        text = (
            whole[:cut]
            + draw.choice(["", "", '"', "(", ".", "}", " "])
            + "‸"
            + whole[cut + draw.choice([0, 9, 9999]) :]
        )
        for method in ("completion", "definition", "hover"):
            editor.at(method, text)
        symbols = editor.ask("textDocument/documentSymbol", textDocument=editor.type(text))
        assert all(each.name.strip() and each.range.start <= each.selection_range.start for each in symbols)


def test_it_leaves_quietly_when_the_editor_goes():
    pytest.importorskip("pygls")
    done = subprocess.run(
        [sys.executable, "-m", "chesslogic", "lsp"], input=b"", capture_output=True, timeout=120
    )
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", b"")


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert cli("lsp") == (2, "", "error: the language server needs its extra: install chesslogic[editor]\n")


def test_a_file_that_is_missing_has_nothing_to_show(editor):
    place = {"textDocument": {"uri": editor.uri("missing.rules")}, "position": {"line": 3, "character": 2}}
    assert editor.ask("textDocument/hover", **place) is None
    assert editor.ask("textDocument/definition", **place) is None
    assert not editor.ask("textDocument/documentSymbol", textDocument=place["textDocument"])
