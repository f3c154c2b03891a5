"""Imported games against pyffish, and against the counts of Fairy-Stockfish itself."""

import random

import pytest
from fairy_stockfish import Allowed, first_difference
from support import EXHAUSTIVE, HAS_LLVM, OUTSIDE, needs_data, random_game, table, ucis

import chesslogic
from chesslogic.formats.ini.translator import standing_alone
from chesslogic.formats.ini.variant import built_in, built_in_names

ROWS = [row for row in table("games.tsv") if row["from"] != "built in"]
CONFIGURED = list(dict.fromkeys(row["game"] for row in ROWS))
SEEDS, PLIES = (range(3), 120) if EXHAUSTIVE else ([1], 24)
# In 26, pyffish lets one janggi cannon check another. In 48 and 80, an option names a type that was removed.
# 4, 37 and 81 meet the manual's differences for a pass, for a second promotion and for two sorts of promotion.
SECTIONS = [seed for seed in range(90) if seed not in (4, 26, 37, 48, 80, 81)]
BLASTED_WALLS = [("atomicduck", 2)]
"""Games in which pyffish takes a new wall to be blown up with the piece that has just left its square."""

# {a} and {b} are two of the parent's pieces, {top} its last rank and {mid} one in the middle.
CHANGES = [
    "mustCapture = true",
    "checking = false",
    "checkCounting = true",
    "pass = true",
    "passOnStalemate = true",
    "passWhite = true",
    "makpongRule = true",
    "flyingGeneral = true",
    "castling = false",
    "oppositeCastling = true",
    "doubleStep = false",
    "doubleStepRegionWhite = *2 *3\ntripleStepRegionBlack = *{top}",
    "enPassantRegion = -",
    "stalemateValue = win\nstalematePieceCount = true",
    "checkmateValue = win",
    "nMoveRule = 3",
    "nMoveRule = 4\nmaterialCounting = unweighted",
    "nMoveRule = 4\nnMoveRuleTypes = {a}",
    "nFoldRule = 2\nnFoldValue = loss",
    "nFoldRule = 2\nperpetualCheckIllegal = true",
    "pieceDrops = true\ncapturesToHand = true",
    "pieceDrops = true\ncapturesToHand = true\ndropLoop = true\nfirstRankPawnDrops = true",
    "pieceDrops = true\ncapturesToHand = true\ndropChecks = false\ndropNoDoubled = {a}",
    "pieceDrops = true\ncapturesToHand = true\nmustDrop = true\nwhiteDropRegion = *2 *{mid}",
    "pieceDrops = true\ncapturesToHand = true\npromotionZonePawnDrops = true\nimmobilityIllegal = true",
    "promotionRank = {mid}",
    "promotionRegionWhite = *{mid} *{top}\nmandatoryPawnPromotion = false",
    "promotionRank = {mid}\npromotionPieceTypes = {b}\npromotionLimit = {b}:2",
    "promotionRank = {mid}\npromotedPieceType = {a}:{b}",
    "promotionRank = {mid}\npromotedPieceType = {a}:{b}\nmandatoryPiecePromotion = true\npieceDemotion = true"
    "\npromotionPieceTypes = -",
    "promotionRank = {mid}\npromotionPawnTypes = {a}\npromotionPieceTypes = {b}",
    "customPiece9 = {a}:mWcFimnD\npawnTypes = {a}",
    "customPiece9 = {a}:flNbR2mpB",
    "soldier = {a}\nsoldierPromotionRank = {mid}",
    "janggiCannon = {a}",
    "mobilityRegionWhiteRook = *1 *2 *3 a*\nmobilityRegionBlackKing = *{top} *{mid}",
    "extinctionValue = loss\nextinctionPieceTypes = {a}",
    "extinctionValue = win\nextinctionPieceTypes = {a}{b}\nextinctionOpponentPieceCount = 1",
    "extinctionValue = loss\nextinctionPieceTypes = {a}\nextinctionPseudoRoyal = true",
    "flagPiece = {a}\nflagRegion = *{mid}",
    "flagRegionWhite = *{mid}\nflagPieceCount = 2\nflagPieceSafe = true",
    "flagPiece = {b}\nwhiteFlag = *{mid}\nblackFlag = *{mid}\nflagMove = true",
    "connectN = 4\nconnectHorizontal = false\nconnectPieceTypes = {a}{b}",
    "petrifyOnCaptureTypes = {a}{b}",
    "mutuallyImmuneTypes = {a}",
]


def invented(seed):
    """A section that changes a few options of any built-in game."""
    chance = random.Random(seed)
    parent = built_in(chance.choice(built_in_names()))
    letters = [letter.lower() for each, letter in parent.letters.items() if each not in ("king", "pawn")]
    a, b = chance.sample(letters, 2) if len(letters) > 1 else letters * 2
    facts = {"a": a, "b": b, "top": parent.ranks, "mid": parent.ranks // 2 + 1}
    changes = (change.format(**facts) for change in chance.sample(CHANGES, chance.choice([1, 2, 2, 3])))
    return f"[invented{seed}:{parent.name.text}]\n" + "\n".join(changes) + "\n"


def differences(rules, name, shuffled=False):
    allowed = Allowed(material=True, fields=4 if name == "atlantis" else None)
    seeds = [seed for seed in SEEDS if (name, seed) not in BLASTED_WALLS]
    found = (first_difference(rules, name, seed, PLIES, shuffled=shuffled, allowed=allowed) for seed in seeds)
    return next(filter(None, found), None)


@needs_data
@pytest.mark.parametrize("name", CONFIGURED if EXHAUSTIVE else CONFIGURED[3::36])
def test_a_configured_game_has_fairy_stockfishs_counts(name):
    rules = chesslogic.load(f"{OUTSIDE / 'variants.ini'}:{name}")
    assert [each for each in rules.warnings() if "has no moves" not in each] == []
    for row in (row for row in ROWS if row["game"] == name):
        counts = [int(count) for count in row["counts"].split()]
        depth = sum(count < 2000 or (EXHAUSTIVE and HAS_LLVM) for count in counts)
        assert rules.position(row["fen"]).perft(depth) == counts[depth - 1], row["fen"]


@pytest.fixture(scope="module")
def pyffish():
    return pytest.importorskip("pyffish")


@needs_data
@pytest.mark.parametrize("name", CONFIGURED if EXHAUSTIVE else CONFIGURED[10::48])
def test_a_configured_game_plays_as_in_pyffish(name, pyffish):
    if name not in pyffish.variants():
        pyffish.load_variant_config((OUTSIDE / "variants.ini").read_text(encoding="utf-8"))
    assert differences(chesslogic.load(f"{OUTSIDE / 'variants.ini'}:{name}"), name) is None


@pytest.mark.parametrize("seed", SECTIONS if EXHAUSTIVE else SECTIONS[:3])
def test_any_options_over_any_parent(seed, pyffish, write):
    text, name = invented(seed), f"invented{seed}"
    pyffish.load_variant_config(text)
    assert (
        differences(chesslogic.load(f"{write(text, 'mine.ini')}:{name}"), name, "random" in text) is None
    ), text


def test_every_built_in_game_has_its_options(pyffish):
    assert len(built_in_names()) == 121
    for name in built_in_names():
        assert built_in(name).word("startFen") == pyffish.start_fen(name)


def drops_to_lose(position, move):
    """The import bans a mating pawn drop, where some shipped games score it as a loss."""
    outcome = move.origin is None and chesslogic.Game(position, position.play(move)).outcome()
    return bool(outcome) and outcome.reason == "mated by a dropped pawn"


@pytest.mark.parametrize("name", built_in_names() if EXHAUSTIVE else built_in_names()[7::45])
def test_a_built_in_games_options_make_the_shipped_game(name, rules_of):
    """Compared on moves and on the board and hands, where the games that shipped first don't differ."""
    stated, shipped = rules_of(standing_alone(built_in(name), name)), chesslogic.load(name)
    position = shipped.start
    for ours, move in random_game(stated.start, random.Random(name), PLIES):
        assert ours.fen().split()[:2] == position.fen().split()[:2]
        allowed = [each for each in position.legal_moves() if not drops_to_lose(position, each)]
        assert ucis(ours.legal_moves()) == ucis(allowed), ours.fen()
        position = position.play(move.uci()) if move else position
