import random
import re
from itertools import combinations

import pytest
from inventions import invented_position
from support import random_game

import chesslogic
from chesslogic.authoring.lint import lint
from chesslogic.language.checking import check, link

BASE = "use chess parameter rex = false parameter far = 1 restrain if rex and dx > far"
FLIP = "on transform if capture then change side of to"


@pytest.fixture
def mix(write):
    """Two files whose own text is on line 2, as a mix."""
    write(BASE, "base.rules")
    return lambda a, b: "+".join(
        str(write(f"use chess\n{text}", name)) for text, name in ((a, "a.rules"), (b, "b.rules"))
    )


def warnings(rules):
    return check(link(rules)).clashes


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ('forbid "x" if check', 'forbid "x" if capture', "labels match"),
        (
            'private let n = 1 forbid "x" if dx == n',
            'private let n = 2 forbid "x" if dx == n',
            "labels match",
        ),
        ('on finish "x" then mark a1', 'on arrival "x" then mark a2', "labels match"),
        ('draw "stalemate" if false', 'loss "stalemate" if stalemate', "labels match"),
        ('extend Pawn { moves "x" if dy == 3 }', 'extend Pawn { moves "x" if dy == 4 }', "labels match"),
        (
            'extend every piece { goes "x" as Rook }',
            'extend every piece { goes "x" as King }',
            "labels match",
        ),
        ("check if false", "check if true", "the `check`"),
        ("walls [d4]", "walls [e4]", "the `walls`"),
        ("redefine let PROMOTIONS = [Rook]", "redefine let PROMOTIONS = [Queen]", "'PROMOTIONS'"),
        ("let n = 1 forbid if dx == n", "let n = 2 forbid if dy == n", "'n'"),
        ("piece A { like Rook }", "piece A { like Queen }", "the piece A"),
        ("extend Pawn { stands if true }", "extend Pawn { stands if here.rank > 1 }", "Pawn's `stands`"),
        ("extend Rook { like King }", 'piece Rook "R" { like Bishop }', "defines it anew"),
        ('without "en passant"', 'extend Pawn { moves "en passant" if dy == 3 }', "takes out"),
        ('use "base.rules"(far = 2)', 'use "base.rules"(far = 3)', "the parameter 'far'"),
        ("prefer if capture", "prefer if not capture", "select among moves"),
        ("prefer most dx if playing_white", "prefer least dy", "select among moves"),
        ("forbid several if check", "forbid several if capture", "select among moves"),
        (FLIP, "on transform if friend(to) then become Rook", "on transform"),
        (FLIP, "on transform then give unmoved to to", "on transform"),
        (FLIP, "on transform if check then mark a1", "on transform"),
        ("on arrival then become Rook", "on arrival then become Queen", "on arrival"),
        ("on return then move to to a4", "on return then mark to", "on return"),
        (
            "on finish then put wall on a4",
            "on finish choose s in [a4, a5] if empty(s) then mark s",
            "on finish",
        ),
        ("after move then put friend Rook on a4", "after capture then remove a4", "the same thing"),
        ('win "w" if check', 'loss "l" if occupied(e4)', "different winners"),
    ],
)
def test_a_warning_names_both_files_in_either_order(mix, a, b, words):
    for rules in (mix(a, b), mix(b, a)):
        ((text, span),) = warnings(rules)
        assert words in text
        assert sorted(re.findall(r"[ab]\.rules:2", f"{span.place} {text}")) == ["a.rules:2", "b.rules:2"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ('forbid "x" if check', 'forbid "y" if capture'),
        ('forbid "x" if check', 'forbid "x"  # The same.\n if check'),
        ('forbid "x" if check', 'restrain "x" if capture'),
        ('draw "stalemate" if false', "redefine let PROMOTIONS = [Rook]"),
        ('about "a" code "A"', 'about "b" code "B"'),
        ('without "insufficient material"', 'without "insufficient material"'),
        ("attribute dark", 'attribute dark "Dark"'),
        ("private let n = 1 forbid if dx == n", "private let n = 2 forbid if dy == n"),
        ('use "base.rules"(far = 2)', 'use "base.rules"(rex = true, far = 2)'),
        ('use "base.rules"(far = 2)', 'use "base.rules"'),
        ("prefer most dx if playing_white", "prefer least dy if not playing_white"),
        (FLIP, "on arrival if friend(to) then become Rook"),
        (FLIP, "on transform if not capture and friend(to) then become Rook"),
        (FLIP, "on transform if is(to, Queen) then become Rook"),
        (FLIP, "on transform if before(friend(from)) and empty(from) then put friend Pawn on from"),
        (FLIP, "parameter wanted = false on transform then remove to if wanted"),
        ("on finish if mover == Rook then become Queen", "on finish if mover == Queen then become Rook"),
        ("on finish then remove a4", "on finish then remove to"),
        ("after capture then remove to", "after capture then take kind(victim) if occupied(to)"),
    ],
)
def test_silence_where_order_cannot_matter(mix, a, b):
    assert warnings(mix(a, b)) == warnings(mix(b, a)) == []


def test_two_files_may_take_out_one_piece(mix):
    gone = "without Queen redefine let PROMOTIONS = [Rook]"
    assert "Queen" not in chesslogic.load(mix(gone, gone)).pieces


def test_a_file_that_builds_on_another_means_to_replace_it(mix, write):
    mix('forbid "x" if check', 'forbid "x" if capture')
    both = 'use "a.rules", "b.rules"'
    assert len(warnings(write(both))) == 1
    assert warnings(write(f'{both} forbid "x" if drop')) == []
    assert warnings(write(f'{both} without "x"')) == []
    assert warnings(mix('forbid "x" if check', 'use "a.rules" forbid "x" if capture')) == []
    assert warnings(mix("let n = 1 forbid if dx == n", "redefine let n = 2")) == []


@pytest.mark.parametrize(
    "name", ["atomic+crazyhouse", "capablanca+crazyhouse", "3check+kingofthehill", "crazyhouse+fischerandom"]
)
def test_sound_mixes_of_games_are_silent(name):
    assert warnings(name) == []


@pytest.mark.parametrize(
    ("a", "b", "count"),
    [
        ("anticirce", "circe", 0),
        ("circe", "madrasi", 0),
        ("einstein", "andernach", 0),
        ("masand", "circe", 0),
        ("sentinelles", "anticirce", 0),
        ("alphabetic", "white_minimummer", 1),
    ],
)
def test_mixes_of_shipped_conditions(a, b, count):
    assert len(warnings(f"fairy+{a}+{b}")) == len(warnings(f"fairy+{b}+{a}")) == count


def test_commands_and_lint_show_it(cli, write):
    status, _, err = cli("moves", "start", "--rules", "atomic+3check")
    assert status == 0
    assert re.search(
        r'3check.rules:\d+:1: this replaces the rule "insufficient material" of \S*atomic.rules:\d', err
    )
    for rules in ("atomic+3check", write("use atomic, 3check")):
        assert sum("labels match" in finding.message for finding in lint(rules)) == 1


GAME = """board 4 x 4
royal piece K "K" { goes if leap(0, 1) or leap(1, 1) }
piece A "A" { goes if leap(0, 1) } piece B "B" { goes if leap(1, 1) } piece C "C" { goes if leap(1, 2) }
attribute dark  variable n = 0"""
GUARDS = [
    "true",
    "capture",
    "not capture",
    "mover == A",
    "friend(to)",
    "is(to, B)",
    "empty(from)",
    "dark(to)",
    "n == 0",
]
EFFECTS = [
    *["change side of to", "become B", "become C", "give dark to to", "strip dark from to", "remove b2"],
    *["put friend A on from", "move to to from", "set n to 1 - n", "mark to", "require occupied(b2)"],
]


def test_a_silent_mix_plays_alike_in_both_orders(write):
    chance, silent = random.Random(1), 0
    write(GAME, "game.rules")
    texts = [f"on finish if {chance.choice(GUARDS)} then {effect}" for effect in EFFECTS]
    paths = [write(f'use "game.rules" {text}', f"{at}.rules") for at, text in enumerate(texts)]
    for a, b in combinations(paths, 2):
        if not warnings(f"{a}+{b}"):
            silent += 1
            forth, back = chesslogic.load(f"{a}+{b}"), chesslogic.load(f"{b}+{a}")
            start = forth.position(invented_position(chance, (4, 4)), puzzle=False)
            for position, _ in random_game(start, chance, 3):
                setup = position._reading.setup
                played = [rules._context.referee.legal_moves(setup) for rules in (forth, back)]
                results = [{move: each.after for move, each in moves.items()} for moves in played]
                assert results[0] == results[1], (a.read_text(), b.read_text())
    assert silent > 10
