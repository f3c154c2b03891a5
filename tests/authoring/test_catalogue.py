import json

import pytest
from support import EXHAUSTIVE, GAMES, ROOT

from chesslogic.authoring import catalogue
from chesslogic.authoring.lint import lint
from chesslogic.language import library
from chesslogic.syntax import tree

CONDITIONS = sorted((ROOT / "rules" / "conditions").rglob("*.rules"))
VARIANTS = sorted((ROOT / "rules" / "variants").rglob("*.rules"))


@pytest.fixture(scope="module")
def rows():
    return {row["name"]: row for row in catalogue.rule_sets()}


@pytest.mark.parametrize("path", CONDITIONS, ids=lambda path: path.stem)
@pytest.mark.sampled(16)
def test_a_condition_is_clean(path):
    assert [str(finding) for finding in lint(path.stem)] == []


@pytest.mark.parametrize("path", CONDITIONS, ids=lambda path: path.stem)
def test_a_condition_is_complete(rows, path):
    row = rows[path.stem]
    assert row["group"] == "condition", "a game has this name"
    statements = library.statements(library.read(library.require_shipped(path.stem)))
    # Popeye's name for an attribute or a piece stands with it.
    codes = [row["code"], *(each.code for each in statements if isinstance(each, tree.StateText))]
    codes += [dict(each.details).get("code") for each in statements if isinstance(each, tree.PieceText)]
    assert row["about"]
    assert any(codes)
    assert any(isinstance(each, tree.TestText) for each in statements)


def test_the_groups(rows):
    assert {*GAMES, "fairy", "duck", "5check", "ai-wok"} <= set(catalogue.names(catalogue.Group.GAME))
    groups = [rows[name]["group"] for name in ("homes", "mechanics/blast", "fairy/hoppers", "no_check")]
    assert groups == ["library", "library", "family", "option"]


@pytest.mark.parametrize("path", VARIANTS, ids=lambda path: path.stem)
def test_a_game_is_complete(rows, path):
    assert library.require_shipped(path.stem).path.endswith(f"{path.parent.name}/{path.name}"), (
        "a name is taken"
    )
    assert rows[path.stem]["family"] == path.parent.name
    assert rows[path.stem]["about"]
    statements = library.statements(library.read(library.require_shipped(path.stem)))
    assert any(isinstance(each, tree.TestText) for each in statements)
    if EXHAUSTIVE:
        assert [str(finding) for finding in lint(path.stem)] == []


def test_every_file_is_listed_under_one_heading(rows):
    sections = catalogue.sections(list(rows.values()))
    listed = [row["name"] for section in sections.values() for row in section]
    assert sorted(listed) == sorted(name for name, row in rows.items() if row["group"] != "condition")
    assert {"judkins", "shogi"} <= {row["name"] for row in sections["Shogi"]}


@pytest.mark.parametrize(
    ("piece", "home"),
    [
        ("Dragon", "shogi"),
        ("Archbishop", "capablanca"),
        ("Lion", "fairy/lions"),
        ("Hawk", "seirawan"),
        ("Pawn", "chess"),
        ("Cannon", "xiangqi"),
    ],
)
def test_a_name_that_several_files_define_means_its_best_known_piece(piece, home):
    assert catalogue.home_of(piece) == home


def test_list_shows_the_conditions_apart(cli):
    games, conditions = cli("list").out.split("\nConditions")
    listed = [line.split()[0] for line in conditions.splitlines() if line.startswith(" ")]
    assert sorted(listed) == sorted(path.stem for path in CONDITIONS)
    assert " andernach " not in games
    row = next(row for row in json.loads(cli("list", "--json").out) if row["name"] == "andernach")
    assert row["code"].startswith("AndernachChess")
    assert f"andernach AndernachChess {row['about']}" in " ".join(conditions.split())


def test_list_prints_a_conditions_source(cli, rules_of):
    position = rules_of(cli("list", "andernach").out).position("4k3/8/8/p7/8/8/8/R3K3 w - - 0 1")
    assert position.play("Rxa5").fen().startswith("4k3/8/8/r7/")


def test_the_catalogue_has_each_condition_and_attribute(cli):
    page = cli("list", "--markdown").out
    assert all(f"\n| `{path.stem}` |" in page for path in CONDITIONS)
    assert "\n| `neutral` | Neutral | `neutral` |" in page


def test_listing_parses_few_files(cli):
    library.shipped_statements.cache_clear()
    assert "Duck chess: after each move" in cli("list")[1]
    assert cli("list", "duck")[1].startswith("King")
    assert library.shipped_statements.cache_info().currsize < 20
