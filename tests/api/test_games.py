import io
import pickle
import random
from xml.etree import ElementTree

import chess.pgn
import pytest
from support import EXHAUSTIVE, OUTSIDE, needs_data

import chesslogic

ANNOTATED = """[Event "A \\"quoted\\" <b>"]
[White "Ünal"]
[Result "1-0"]

{Before} 1. e4! $14 {One} {Two} e5 (1... c5?! 2. Nf3 ({Or} 2. c3 +=) 2... d6) (1... e6) 2. Nf3 ; a } brace
-- 3. Nxe5 {[%clk 0:01:00]} 1-0
"""


def described(game):
    notes = [
        (note.comments, note.nags, [described(each)[1:] for each in note.variations]) for note in game.notes
    ]
    return game.tags, [position.fen() for position in game.positions], notes


def again(game, rules="chess"):
    [read] = chesslogic.read_games(io.StringIO(game.pgn()), rules)
    return read


def test_notes_are_read_and_survive():
    [game] = chesslogic.read_games(io.StringIO(ANNOTATED))
    assert game.tags == {"Event": 'A "quoted" <b>', "White": "Ünal", "Result": "1-0"}
    assert [note.comments for note in game.notes] == [
        ["Before"],
        ["One", "Two"],
        [],
        ["a } brace"],
        [],
        ["[%clk 0:01:00]"],
    ]
    sicilian, french = game.notes[2].variations
    assert (game.notes[1].nags, sicilian.notes[1].nags, str(french.moves[0])) == ([1, 14], [6], "e7e6")
    assert [(note.comments, note.nags) for note in sicilian.notes[2].variations[0].notes] == [
        (["Or"], []),
        ([], [14]),
    ]
    game.tags |= {"Site": "Here", "Date": "2001.02.03", "Round": "4", "Black": "Me"}
    assert described(again(game)) == described(game) == described(pickle.loads(pickle.dumps(game)))
    theirs = chess.pgn.read_game(io.StringIO(game.pgn()))
    assert (theirs.errors, theirs.end().board().fen()) == ([], game.position.fen())
    assert [str(each.move) for each in theirs.next().variations] == ["e7e5", "c7c5", "e7e6"]


def test_a_game_that_was_read_is_written_in_the_export_format():
    text = '[Zeal "a\\\\b"]\n[Black "B"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 7"]\n\nKd7! e4 {c} Ke6 Ke2 (e5) Ke5 1/2'
    [game] = chesslogic.read_games(text)
    assert game.pgn().split("\n") == [
        '[Event "?"]',
        '[Site "?"]',
        '[Date "????.??.??"]',
        '[Round "?"]',
        '[White "?"]',
        '[Black "B"]',
        '[Result "1/2-1/2"]',
        '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 7"]',
        '[SetUp "1"]',
        '[Zeal "a\\\\b"]',
        "",
        "7... Kd7 $1 8. e4 {c} 8... Ke6 9. Ke2 (9. e5) 9... Ke5 1/2-1/2",
        "",
        "",
    ]


def test_long_comments_are_read_back_as_they_were(standard):
    words = ["a", "longer", "50", "%", "[%clk 0:01:00]", '[Event "x"]', "two  spaces", "1-0", "(so)", "x;"]
    for seed in range(60):
        choose, game, other = random.Random(seed), standard.game(), standard.game()
        game.play("e4 e5 Nf3")
        other.play("d4")
        game.notes[1].variations.append(other)
        for note in (*game.notes, other.notes[1]):
            note.comments.append(" ".join(choose.choices(words, k=choose.randrange(1, 40))))
        game.notes[2].comments.append("one line" + " more" * (seed % 20) + "\nand another")
        rows = game.pgn().splitlines()[8:]
        assert all(len(row) < 80 or "{" in row or ";" in row for row in rows)
        assert not [row for row in rows if row.startswith(("%", "[Event"))]
        assert described(again(game))[1:] == described(game)[1:]
        theirs = chess.pgn.read_game(io.StringIO(game.pgn()))
        assert (theirs.errors, theirs.end().board().fen()) == ([], game.position.fen())
        assert " ".join(game.notes[3].comments[0].split()) in " ".join(str(theirs.end()).split())


def test_a_new_game_has_the_roster_and_its_result(standard):
    game = standard.game()
    game.play("f3 e5 g4 Qh4")
    game.tags["Black"] = "Me"
    game.notes[3].nags.append(4)
    assert game.pgn().endswith('[Black "Me"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 $4 Qh4# 0-1\n\n')
    read = again(game)
    read.undo()
    assert read.pgn().endswith('[Result "*"]\n\n1. f3 e5 2. g4 $4 *\n\n')


@pytest.mark.parametrize(
    "name",
    ["crazyhouse", "shogi", "xiangqi", "duck", "marseillais", "ataxx", "seirawan", "fairy+circe", "glinski"],
)
def test_any_rules_round_trip(name):
    game, choose = chesslogic.load(name).game(), random.Random(1)
    for _ in range(60 if EXHAUSTIVE else 5):
        if moves := game.position.legal_moves():
            game.play(choose.choice(moves))
    assert described(again(game))[1:] == described(game)[1:]


def test_passes_and_turns_of_several_moves_round_trip(rules_of):
    rules = rules_of("use chess pass again if capture")
    game = rules.game("4k3/8/8/3p4/4P3/8/8/4K3 b - - 0 9")
    game.play("-- exd5 d6 -- --")
    assert "9... -- 10. exd5 d6 -- 11. -- *" in game.pgn()
    assert described(again(game, rules))[1:] == described(game)[1:]


def test_a_fault_is_a_warning_and_the_file_is_read_on():
    text = '[Variant "Goose"]\n1. e4 *\n\n[Event "b"]\n1. e4 (1. e5) Ke3 *\n\n1. d4 e5*'
    with pytest.warns(UserWarning, match="stream") as caught:
        games = list(chesslogic.read_games(io.StringIO(text)))
    assert [len(game.moves) for game in games] == [1, 2]
    assert games[0].errors[1] == "stream:5: game 2: move 1... Ke3 is not legal here"
    assert len(caught) == 3


@pytest.mark.parametrize("read", [chesslogic.read_games, chesslogic.read_tags])
def test_text_with_no_game_is_a_warning(read, recwarn):
    assert not list(read(" \n")) and not recwarn
    with pytest.warns(UserWarning, match="no game or position"):
        assert not list(read("<html>Not Found</html>\n"))


def test_a_missing_file_is_an_error_at_once():
    with pytest.raises(chesslogic.ChessLogicError, match="there is no file"):
        chesslogic.read_games("missing.pgn")


@needs_data
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_outside_files_round_trip():
    for path in sorted((OUTSIDE / "pgn").glob("*.pgn" if EXHAUSTIVE else "*_tal.pgn")):
        for game, _ in zip(chesslogic.read_games(path), range(6), strict=False):
            read = again(game)
            assert game.tags.items() - read.tags.items() <= {("Variant", game.tags.get("Variant"))}, path
            assert described(read)[1:] == described(game)[1:], path


def test_pictures(standard):
    start = standard.start
    assert start.svg(flipped=True) != start.svg()
    assert start.svg(arrows=["e4"]) != start.svg(arrows=["e2e4"]) == start.svg(arrows=[("e2", "e4")])
    assert start.svg(arrows=["Nf3"]) == start.svg(arrows=[start.move("g1f3")])
    [game] = chesslogic.read_games(ANNOTATED.replace("Ünal", "<script>"))
    page = ElementTree.fromstring(game._repr_html_())
    assert "<script>" in "".join(page.itertext())
    assert game.svg() == game.position.svg(arrows=["f3e5"])


def test_a_position_says_what_is_wrong(standard):
    position = standard.position("k6R/8/K7/8/8/8/8/P7 w")
    assert (standard.start.is_valid(), position.is_valid(), len(position.warnings())) == (True, False, 2)


def test_a_comment_after_the_result_stays_with_its_game():
    first, second = chesslogic.read_games(
        '1. e4 1-0 {on time} ; sadly\n\n{next}\n[Event "b"]\n\n1. d4 * {end}'
    )
    assert [note.comments for note in first.notes] == [[], ["on time", "sadly"]]
    assert [note.comments for note in second.notes] == [["next"], ["end"]]


def test_a_glyph_before_a_variations_first_move_is_kept():
    (game,) = chesslogic.read_games("1. e4 ($142 1. d4! d5) *")
    assert [note.nags for note in game.notes[1].variations[0].notes] == [[], [142, 1], []]


def test_braces_in_two_comments_do_not_swallow_the_moves_between(standard):
    game = standard.game()
    game.play("e4 e5")
    game.notes[1].comments.append("sad :-{")
    game.notes[2].comments.append("glad :-}")
    (again,) = chesslogic.read_games(game.pgn())
    assert again.notes == game.notes
