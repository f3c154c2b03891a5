"""Reading a variants.ini: the ways to name a section, the text that is printed, and what is refused."""

import json
import pickle
import random

import pytest
from support import EXHAUSTIVE, ucis

import chesslogic
from chesslogic import RuleError
from chesslogic.formats.ini.options import CHOICES, ONLY_BUILT_IN, SPELLINGS, mobility
from chesslogic.formats.ini.variant import built_in, built_in_names

SAMPLE = """\
Anything may come before the first section.
[greedy:chess]
# Neither of these is a rule.
pieceValueMg = p:150
pieceToCharTable = PNBRQ.Kpnbrq.k
mustCapture = true

[greedier:greedy]
; A later line replaces an earlier one.
checkmateValue = draw
checkmateValue=win   # and a remark may follow

[broken:chess]
noSuchOption = 1

[hill-house:crazyhouse]
flagPiece = k
flagRegion = d4 e4 d5 e5
"""


@pytest.fixture
def sample(write):
    return write(SAMPLE, "mine.ini")


@pytest.fixture
def section(write):
    return lambda text: chesslogic.load(f"{write(f'[mine{text}', 'one.ini')}:mine")


def moves_after(rules, line):
    game = rules.game()
    for move in line.split():
        game.play(move)
    return ucis(game.position.legal_moves())


def test_a_section_is_a_rule_set_whatever_the_others_hold(sample):
    rules = chesslogic.load(f"{sample}:greedier")
    assert moves_after(rules, "e4 d5") == ["e4d5"]
    assert rules.game("7k/6Q1/6K1/8/8/8/8/8 b").outcome().result == "0-1"
    sample.unlink()
    assert pickle.loads(pickle.dumps(rules)) == rules


@pytest.mark.parametrize("mix", ["{}:greedy+atomic", "atomic+{}:greedy"])
def test_a_section_mixes(sample, mix):
    game = chesslogic.load(mix.format(sample)).game()
    for move in ("e4", "d5"):
        game.play(move)
    (capture,) = game.position.legal_moves()
    assert game.position.play(capture).piece_at("d5") is None


def test_every_command_takes_a_section(sample, cli):
    assert cli("moves", "start", "--after", "e4 d5", "--rules", f"{sample}:greedy").out == "exd5\n"
    assert cli("lint", f"{sample}:hill-house").out == "no problems\n"
    assert cli("test", f"{sample}:greedy").status == 0
    why = cli("why", "start", "a3", "--after", "e4 d5", "--rules", f"{sample}:greedy").out
    assert "a capture is compulsory" in why


def test_import_prints_the_changes_to_the_parent(sample, cli, rules_of):
    printed = cli("import", sample, "greedier").out
    assert printed.splitlines() == [
        'about "greedier, from mine.ini."',
        "",
        "use chess",
        "",
        'notation "Fairy-Stockfish"',
        "",
        'prefer "a capture is compulsory" if capture',
        "",
        'win "checkmate" if mate',
    ]
    assert json.loads(cli("import", sample, "greedier", "--json").out)["source"] == printed
    assert moves_after(rules_of(printed), "e4 d5") == ["e4d5"]
    assert "use crazyhouse\nuse mechanics/flag(" in cli("import", sample, "hill-house").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(write, encoding):
    path = write(SAMPLE.partition("\n")[2].replace("\n", " \r\n").encode(encoding), "VARIANTS.INI")
    assert moves_after(chesslogic.load(f"{path}:greedy"), "e4 d5") == ["e4d5"]


def test_a_name_stays_text(write, cli):
    path = write('[a" use atomic about "\x1b:chess]\n', "odd.ini")
    assert cli("import", path, 'a" use atomic about "\x1b').out.startswith(
        "about \"a' use atomic about '\\x1b,"
    )


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        ("startFen = 4k3/8/8/8/8/8/8/4K3", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("startFen = 4k/8/8/8/8/8/8/4K2R b KQkq 0 1", "4k3/8/8/8/8/8/8/4K2R b K - 1 1"),
        ("checkCounting = true\nstartFen = k7/8/8/8/8/8/8/K7 w 2+4 0 9", "k7/8/8/8/8/8/8/K7 w - - 2+4 0 9"),
        ("pieceDrops = true\nstartFen = k7/8/8/8/8/8/8/K7/Nq b", "k7/8/8/8/8/8/8/K7[Nq] b - - 0 1"),
        ("pieceDrops = true\nstartFen = k7/8/8/8/8/8/8/K6*[pNQ] w", "k7/8/8/8/8/8/8/K6*[QNp] w - - 0 1"),
    ],
)
def test_a_start_may_be_loosely_written(section, text, fen):
    assert section(f":chess]\n{text}").start.fen() == fen


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("promotionRank = 7", "promotionRegionWhite = *7 *8\npromotionRegionBlack = *1 *2"),
        ("doubleStepRank = 3", "doubleStepRegionWhite = *2 *3\ndoubleStepRegionBlack = *6 *7"),
        ("whiteFlag = a8\nblackFlag = h1", "flagRegionWhite = a8\nflagRegionBlack = h1"),
        ("castlingRookPiece = n", "castlingRookPieces = n"),
        ("dropOnTop = true", "enclosingDrop = top"),
        ("whiteDropRegion = a*", "dropRegionWhite = a*"),
    ],
)
def test_old_spellings(old, new, write, cli):
    texts = [cli("import", write(f"[a:crazyhouse]\n{each}", "a.ini"), "a").out for each in (old, new, "")]
    assert texts[0] == texts[1] != texts[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cylindrical = true", "no option 'cylindrical'"),
        ("mustcapture = true", "did you mean 'mustCapture'"),
        ("freeDrops = true", "no option 'freeDrops'"),
        ("mustCapture", "neither `option = value` nor a comment"),
        ("mustCapture = yes", "mustCapture takes true or false, not 'yes'"),
        ("wallingRule = moat", "wallingRule takes none, arrow, duck, edge, past or static"),
        ("maxRank = 27", "maxRank takes a number from 1 to 26"),
        ("flagRegion = d4 44", "not '44'"),
        ("promotionPieceTypes = qz", r"letters of this game's pieces \(b k n p q r\), not 'z'"),
        ("promotionLimit = q", "pairs such as q:1"),
        ("rook = rr", "rook takes a letter"),
        ("customPiece1 = a:yafsF", "no 'y' in Betza notation"),
        ("customPiece1 = a:R10", "one digit"),
        ("startFen = 8/8 w", "startFen has 2 ranks, and the board 8"),
        ("startFen = z7/8/8/8/8/8/8/8 w", "'z', which is no piece"),
        ("startFen = 8k/8/8/8/8/8/8/8 w", "rank 8 of startFen has 9 files"),
        ("stalemateValue = none", "takes win, loss or draw"),
        ("sittuyinPromotion = true", "only where pawns promote to a fers"),
        ("wallOrMove = true\nwallingRule = arrow", "wallOrMove only with"),
    ],
)
def test_what_we_lack_is_refused_by_name_and_line(section, line, message):
    with pytest.raises(RuleError, match=message) as refusal:
        section(f":chess]\n\n{line}")
    assert refusal.value.span.citation.endswith("one.ini:3")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.ini", "name one of the file's sections"),
        ("mine.ini:gredy", "no section .gredy.; did you mean 'greedy'"),
        ("mine.ini:atomic", "it is built in"),
        ("mine.ini:broken", "no option 'noSuchOption'"),
        ("none.ini:greedy", "there is no file .*none.ini"),
    ],
)
def test_a_wrong_address(sample, name, message):
    with pytest.raises(RuleError, match=message):
        chesslogic.load(str(sample.parent / name))


def test_a_parent_comes_first(section):
    with pytest.raises(RuleError, match="'mine' is neither a built-in game nor an earlier section"):
        section(":mine]")


def test_a_shipped_name_comes_before_a_file_of_that_name(write, monkeypatch):
    for name in ("duck", "atomic"):
        monkeypatch.chdir(write("board 3 x 3 piece Mine { }", name).parent)
        assert "King" in chesslogic.load(name).pieces
        assert chesslogic.load(f"./{name}").pieces == ["Mine"]


def any_value(name, takes, letters, chance):
    letter = lambda: chance.choice(letters)  # noqa: E731
    return chance.choice(
        {
            "flag": ["true", "true", "false"],
            "number": ["0", "1", "2", "5"],
            "rank": ["1", "2", "4"],
            "file": ["a", "c", "5", "l"],
            "choice": CHOICES.get(name, "").split(),
            "region": ["-", "*1", "*2 *3", "a* c3", "b2 c2 b3 c3", "l10"],
            "types": ["-", "*", letter(), letter() + letter()],
            "type": ["-", "*", letter()],
            "limits": [f"{letter()}:1"],
            "pairs": [f"{letter()}:{letter()} {letter()}:{letter()}"],
            "rights": ["K", "Qq", "KQkq"],
        }[takes]
    )


@pytest.mark.parametrize("seed", range(300 if EXHAUSTIVE else 4))
def test_any_options_at_all_make_a_game_or_a_refusal(seed, section):
    chance = random.Random(seed)
    parent = built_in(chance.choice(built_in_names()))
    letters = [letter.lower() for letter in parent.letters.values()]
    fixed = ("maxRank", "maxFile", "startFen", *ONLY_BUILT_IN)
    names = [name for name in SPELLINGS if name not in fixed and not name.startswith("mobility")]
    names += [mobility(each, chance.randrange(2)) for each in parent.letters]
    lines = [f"{n} = {any_value(n, SPELLINGS[n].takes, letters, chance)}" for n in chance.sample(names, 12)]
    try:
        rules = section("\n".join([f":{parent.name.text}]", *lines]))
    except RuleError as refusal:
        place = refusal.span.source.name
        assert place.endswith("one.ini"), f"the rule text is at fault: {refusal}"
    else:
        assert rules.position(rules.start.fen()) == rules.start


def test_drops_leave_a_parents_piece_in_its_region(section):
    rules = section(":pawnback]\npieceDrops = true")
    assert ucis(rules.position("7k/8/8/8/8/8/1P6/7K[] w").legal_moves())[:2] == ["b2b3", "b2b4"]


def test_a_wall_takes_the_place_of_a_gate(section):
    moves = ucis(section(":seirawan]\nwallingRule = past").start.legal_moves())
    assert [move for move in moves if move.startswith("b1a3")] == ["b1a3,a3b1"]


def test_list_takes_a_section_as_it_takes_a_games_name(sample, cli):
    status, out, _ = cli("list", f"{sample}:greedy")
    assert (status, out.split()[:2]) == (0, ["King", "K"])


def test_a_piece_that_came_out_with_no_moves_is_warned_of(cli, write):
    path = write("[odd:chess]\ncustomPiece1 = c:CC\ncustomPiece2 = d:WpN\ncustomPiece3 = e:\n", "odd.ini")
    first, second = chesslogic.load(f"{path}:odd").warnings()
    assert first.endswith("odd.ini:2:18: the piece 'c' has no moves, since Fairy-Stockfish gives none for CC")
    assert "odd.ini:3:19: the piece 'd' has only its other moves" in second
    for command in (["moves", "start", "--rules", f"{path}:odd"], ["import", path, "odd"]):
        assert first in cli(*command).err
    assert "'c' has no moves" in cli("lint", f"{path}:odd").out


def test_bikjang_with_a_last_royal_piece(section):
    options = "extinctionValue = loss\nextinctionPieceTypes = kr\nextinctionPseudoRoyal = true"
    assert section(f":janggi]\n{options}").start.legal_moves()


@pytest.mark.parametrize(
    "race", [":racingkings]", ":chess]\nflagPiece = k\nflagRegion = *8\nflagMove = true"]
)
def test_a_race_is_over_if_a_compulsory_capture_keeps_black_from_drawing_level(section, race):
    rules = section(f"{race}\nmustCapture = true")
    assert rules.position("K7/7k/8/8/8/8/1r6/1N6 b").outcome().result == "1-0"
    assert rules.position("K7/7k/8/8/8/8/2r5/1N6 b").outcome() is None
