"""Where two shipped conditions meet: cases that neither file's own tests can state."""

import json
from itertools import combinations

import pytest
from support import EXHAUSTIVE, OUTSIDE, ROOT, needs_data, ucis

import chesslogic
from chesslogic.formats.popeye.accidents import accidents, accidents_in

KNIGHT = "7k/8/8/8/8/3n4/8/K2R4 w"


@pytest.mark.parametrize(
    ("rules", "fen", "move", "legal"),
    [
        ("circe+isardam", "7r/k3q3/5bp1/8/2R3K1/R1n1q3/1P6/6B1 b - - 0 1", "a7a8", True),
        ("phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1c3", True),
        ("geneva+phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1c3", False),
        ("geneva+phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1a3", True),
        ("geneva+mars_circe", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1c3", False),
        # The rook on h2 moves as the knight behind it, so it doesn't guard that knight.
        ("annan+patrol", "k7/8/8/8/8/6p1/7R/K6N w - - 0 1", "h1g3", False),
        # The knight on h2 moves as the rook behind it, so it guards that rook.
        ("annan+patrol", "k7/8/8/8/8/8/7N/K2n3R w - - 0 1", "h1d1", True),
        ("annan+superguards", "k6r/7n/8/8/8/8/1B6/K7 w - - 0 1", "b2h8", False),
        # The rook and its king guard each other, so neither guard counts.
        ("woozles+anti_guards", "4k2K/8/5N2/8/4r3/8/8/8 b", "e4e7", True),
        ("woozles+superguards", "k7/8/8/3r1r2/8/8/8/K2R4 w", "d1d5", True),
        ("woozles+superguards", "k7/8/5n2/3r1r2/8/8/8/K2R4 w", "d1d5", False),
        # The pawn on f5 attacks as a queen, so it doesn't paralyse a knight.
        ("annan+eiffel", "k7/8/8/5P2/5Q2/8/7K/1n6 b - - 0 1", "b1c3", True),
        # The pawn on c2 would attack a knight as a knight.
        ("annan+isardam", "7k/8/8/8/3n4/8/N1P5/7K w - - 0 1", "a2c1", False),
        ("transmuted_kings+white_transmuted_king", "7k/8/8/8/8/8/8/K6R b", "h8g8", True),
        ("transmuted_kings+white_transmuted_king", "7k/8/8/8/8/8/8/K6R b", "h8g7", False),
        ("white_transmuted_king+black_transmuted_king", "7k/8/8/8/8/8/8/K6R b", "h8a8", True),
        # Beside the other king, f1 is safe to cross; and the rook on a1 is paralysed.
        ("atomic+madrasi", "r4r2/8/8/8/8/8/4k3/R3K2R w KQ", "e1g1", True),
        ("atomic+madrasi", "r4r2/8/8/8/8/8/4k3/R3K2R w KQ", "a1a2", False),
        # The knight's home is g8. Paralysing the rook ends the threat of its rebirth there.
        ("assassin_circe+paralysing", "6k1/8/2b{paralysing}5/3n4/8/8/8/K2R4 b", "c6a4", True),
        ("assassin_circe+paralysing", "6k1/8/2b{paralysing}5/3n4/8/8/8/K2R4 b", "c6b5", False),
        # The rook on e2 would move as the knight before it, but that is on the other board.
        ("alice+face_to_face", "8/8/8/8/2k5/4n{second_board}3/4R3/4K3 w", "e2a2", True),
        # An exchange of places is no capture, so it does not start from home.
        ("mars_circe+messigny", "k7/4r3/8/8/8/6K1/3R4/N7 w", "d2e7", True),
        ("messigny+volage", "4k3/4R3/8/8/8/8/r7/4K3 b", "a2e7", True),
        # The pawn's home is free, since its captor goes on.
        ("immune+take_and_make", "7k/3p4/3K4/8/8/8/8/8 w", "d6d7,d5", True),
        ("anticirce+mirror_immune", "7k/8/8/r3R3/8/8/8/7K w", "e5a5", True),
        # The rook would become a king, whose home is taken.
        ("anticirce+frankfurt", "4k3/5r2/8/8/8/8/8/4K2R w K", "e1g1", True),
        ("anticirce_cheylan+breton", "8/8/7K/7p/8/8/8/3k4 w", "h6h5", False),
        # On h1 the rook bars the return of a captor on f1.
        ("antimars_circe+mirror_anticirce", "5r2/1R6/8/8/2K5/8/8/2k5 w", "c4g1", True),
        ("assassin_circe+circe_rex_inclusive", "5q2/8/3P4/8/8/8/8/4Kk2 w", "e1d2", False),
        # The king's home is taken, though its captor would become a king, or another piece be reborn.
        ("circe_rex_inclusive+frankfurt", "6r1/8/8/7k/8/2B5/8/6K1 w", "c3e1", False),
        ("circe_rex_inclusive+parrain_circe", "4k3/6b1/7r/7K/6R1/8/8/8 w", "g4g7", False),
        # A king that a paralysed rook attacks keeps its own moves.
        ("madrasi+transmuted_kings", "7k/8/8/8/r6R/8/8/K7 w", "a1b1", True),
        ("madrasi+transmuted_kings", "7k/8/8/8/r6R/8/8/K7 w", "a1c1", False),
        # The knight checks as a king, so that is how the king moves.
        ("face_to_face+transmuted_kings", "K3k3/4N3/8/8/8/8/8/8 b", "e8c7", False),
        ("face_to_face+transmuted_kings", "K3k3/4N3/8/8/8/8/8/8 b", "e8e7", True),
        # The king would be attacked on neither board.
        ("alice+anti_kings", "4k3/8/8/1r{second_board}2Q3/8/2K5/8/8 w", "c3b2", False),
        # The pawn on e5 moves as a knight, but paralyses as a pawn.
        ("back_to_back+madrasi", "7k/8/4N3/4p3/8/5N2/8/K7 w", "f3h4", True),
        # Check is judged without the second leg, and on f8 the rook would meet the one on h8.
        ("isardam+take_and_make", "4k2r/8/8/5R2/8/8/8/4K3 b", "e8f8", True),
        # Where a move ends is where its last leg does.
        ("grid+take_and_make", "7k/8/8/8/8/8/1n6/K7 w", "a1b2,c4", True),
        ("monochrome+take_and_make", "7k/8/8/8/8/8/1n6/K7 w", "a1b2,c4", False),
        ("bichrome+take_and_make", "7k/8/8/8/8/8/1n6/K7 w", "a1b2,c4", True),
        ("white_edge_mover+take_and_make", "7k/8/8/8/8/8/1n6/K7 w", "a1b2,a4", True),
        ("white_edge_mover+take_and_make", "7k/8/8/8/8/8/1n6/K7 w", "a1b2,c4", False),
        ("geneva+take_and_make", "8/8/8/6k1/8/R7/8/q2K4 w", "a3a1,h8", True),
        # On d8 the king would face the knight, which would attack it as a king.
        ("face_to_face", "r3k3/3N4/8/8/8/8/8/4K3 b q", "e8c8", False),
        # The pawn checks by way of d7.
        ("make_and_take", "4k2r/K1P5/8/8/8/8/8/8 b k", "e8g8", False),
        ("circe_rex_inclusive+vogtlaender", "4k3/8/8/8/8/8/8/4K2R w K", "e1g1", True),
        # No friend guards the knight, so it doesn't bar d1.
        ("castling_chess+patrol", "8/8/8/8/8/k3n3/8/R3K3 w", "e1c1", True),
        # A rook that gives no check still attacks the king.
        ("brunner+vaulting_kings", "8/3rK3/5Q2/8/8/2k5/8/8 w", "e7c7", True),
        ("geneva+super_transmuting_kings", "7K/8/5kr1/4P3/8/8/4B3/8 b", "g6g5", False),
        # A rook is a fairy piece among Argentinian ones, and so at home on its last rank.
        ("argentinian_chess+immobilio", "r3k3/8/8/8/8/6K1/8/8 b", "a8d8", True),
        ("face_to_face+messigny", "8/8/8/8/K7/2k4n/7P/8 w", "h2h3", True),
        ("messigny+transmuted_kings", "8/8/8/1k6/8/7K/8/7r w", "h3b5", False),
        ("exchange_castling+black_minimummer", "1K6/8/6b1/5k2/8/8/8/8 b", "f5g6", False),
        ("anti_koeko+breton", "4k3/8/8/8/8/8/R4r2/4K3 w", "a2f2", True),
        ("contact_grid+oscillating_kings", "3K4/8/8/6k1/7N/8/8/8 w", "d8e7", True),
        ("pepo+royal_dynasty", "8/5k2/6P1/8/8/7K/8/8 w", "g6f7", False),
        ("leffie+republican", "B7/8/8/5k2/8/4K3/8/5r2 w", "e3f3", True),
        ("glasgow", "7k/8/8/8/8/8/8/K3P3 w", "e1e2", False),
    ],
)
def test_a_move_in_a_mix(rules, fen, move, legal):
    moves = chesslogic.load(rules).position(fen).legal_moves()
    assert (move in {found.uci() for found in moves}) == legal


@pytest.mark.parametrize(
    ("rules", "men", "keys"),
    [
        ("back_to_back+madrasi", "White Kg7 Bb7 Ra8 Rc7 Rd7 Re6 Black Kb5 Ra5 Rb6 Rc5", 0),
        ("back_to_back+madrasi", "White Kf8 Bc3 Bc4 Bd4 Re2 Sb2 Black Kc1 Rb1 Rb3 Sb4", 1),
        ("isardam+take_and_make", "White Kg2 Qe3 Bd1 Ra4 Rb4 Rd2 Black Kc2 Qc1 Ra3 Ba2", 0),
        ("isardam+take_and_make", "White Kb1 Qa1 Qa4 Qc3 Rc2 Re3 Black Ka2 Qb2 Rd1 Rd4", 1),
    ],
)
def test_a_mate_in_one_has_as_many_keys_as_in_popeye(rules, men, keys):
    assert len(chesslogic.load(rules).position(men).solve("#1").lines) == keys


@pytest.mark.parametrize(
    ("conditions", "men", "lines"),
    [
        ("NoIProm", "Black Ka2 Se5 White Ke1", 61),
        ("ReversalEinsteinChess LineChameleonChess", "Black Kg7 Qc8 White Kd4", 157),
        ("LineChameleonChess ReversalEinsteinChess", "Black Kg7 Qc8 White Kd4", 157),
        ("ActuatedRevolvingBoard DiagramImmunChess", "Black Bf8 Ka8 Pa6 White Kf3 Sb1", 114),
        ("PhantomChess WhiteFollowMyLeader", "Black Ka8 Pb5 White Kg4 Rd5", 134),
        ("PowerTransfer CentralChess", "Black Bh8 Kg5 Ph6 Rf6 White Kg8", 60),
        ("ProteanChess MarineChess", "Black Ka7 Rc8 White Kb3 Pc7", 126),
        ("Bicolores AnnanChess", "Black Kf7 White Kf3 Sg2", 48),
        ("ProteanChess AntipodeanCirce", "Black Bf5 Kf3 White Ka3 Pe4", 165),
        ("MultiCaptures FuddledMen", "Black Kh7 Ra1 Rc7 White Ke1", 139),
        ("CentralChess FunctionaryChess", "Black Ke8 Qe6 White Bd7 Kb6", 37),
        ("Bicolores FaceToFace", "Black Ke8 White Ka2 Rc1", 75),
        ("CirceAssassin KoeKo", "Black Ke8 Rh5 White Ka1 Ph2 Pg4", 9),
        ("PowerTransfer AntiMarsMirrorCirce", "Black Ke8 Rh8 White Ka2 Sf5", 59),
        ("AnnanChess BlackMaximummer Ultra", "Black Ke8 Sc6 Rc7 White Kh1", 9),
        ("AntiMarsCirce BlackConsequentForcedSquare d4e5c3f6", "Black Be3 Ke8 Sa4 White Ke1", 3),
        ("PhantomChess BlackConsequentForcedSquare a6f6h6", "Black Ke8 Sc5 White Kh1", 3),
        ("TransmutedKings BlackConsequentForcedSquare a8", "Black Ke8 Sc5 White Kh1 Re2", 17),
        ("PowerTransfer BlackConsequentForcedSquare c2h5", "Black Ke8 Sc5 Rb8 White Kh1", 6),
        ("LostPieces AntipodeanImmunChess", "Black Bd3 Bd6 Ke8 White Ke1 Sa6", 154),
        ("#C AMU", "Black Ka8 Qa7 Rb2 White Ke1", 75),
        ("#C Take&MakeChess", "Black Bf3 Kg8 Pe3 Ph2 White Ke1", 82),
        ("LostPieces OWU", "Black Bf7 Ke8 Rh8 White Kg5 Pe6", 77),
        ("CirceTake&Make BichromChess", "Black Kc8 Rf1 White Ke6", 40),
        ("CirceTake&Make GridChess", "Black Kb3 White Bb2 Ke3", 38),
        ("CirceTake&Make BlackEdgeMover", "Black Kc8 Rf1 White Kg7 Ra6", 224),
        ("#C MAFF", "Black Kc3 Rh2 White Kb1", 59),
        ("#C OWU", "Black Kb3 Rh2 White Kb1 Pg4", 52),
        ("LostPieces MAFF", "Black Kh8 Ra4 White Kd1 Ph3", 89),
        ("WhiteSuperTransmutingKing ProteanChess", "Black Kd4 Qa1 Sc2 White Ke6", 199),
    ],
)
def test_a_problem_has_as_many_lines_as_in_popeye(conditions, men, lines):
    text = f"BeginProblem Pieces {men} Condition {conditions} Stipulation h~1 EndProblem"
    assert chesslogic.read_problems(text)[0].position.perft(2, native=False) == lines


SQUARES = ["pwc", "symmetry_circe", "antipodean_circe", "equipollents_circe", "parrain_circe", "super_circe"]
SQUARES += ["file_circe", "diagram_circe"]
RIVALS = [
    SQUARES,
    ["mirror_circe", "pwc", "symmetry_circe", "antipodean_circe", "super_circe", "diagram_circe"],
    ["couscous_circe", *SQUARES[:6]],
    ["chameleon_circe", "clone_circe"],
    ["mirror_anticirce", "symmetry_anticirce", "super_anticirce", "parrain_anticirce"],
    ["couscous_anticirce", "symmetry_anticirce", "super_anticirce", "parrain_anticirce"],
    ["anticirce_calvet", "anticirce_cheylan"],
    ["mars_mirror_circe", "mars_diagram_circe"],
    ["mars_circe", "make_and_take", "phantom"],
    ["antimars_circe", "phantom"],
    ["einstein", "reversal_einstein", "anti_einstein"],
    ["annan", "back_to_back", "face_to_face", "point_reflection"],
    ["white_maximummer", "white_minimummer"],
    ["black_maximummer", "black_minimummer"],
]


@pytest.mark.parametrize(("a", "b"), sorted({pair for group in RIVALS for pair in combinations(group, 2)}))
def test_rival_conditions_are_an_error_that_names_both(a, b):
    for mix in (f"{a}+{b}", f"{b}+{a}"):
        with pytest.raises(chesslogic.RuleError, match="can't be mixed") as error:
            chesslogic.load(mix)
        assert f"/{a}.rules" in str(error.value)
        assert f"/{b}.rules" in str(error.value)


@pytest.mark.parametrize(
    ("rules", "fen", "move", "query"),
    [
        ("masand+alice", "8/8/3n1K2/8/8/4q3/5k2/8 b", "e3d4", "black(d6)"),
        ("alice+kobul_kings", "7k{second_board}/8/8/8/8/3n4/8/K2R4 w", "d1d3", "not second_board(h8)"),
        ("diagram_circe+kobul_kings", KNIGHT, "d1d3", "diagram_square(h8) == h8 and is(h8, Knight)"),
        (
            "neutral+kobul_kings",
            KNIGHT.replace("n", "N{neutral}"),
            "d1d3",
            "is(h8, Knight) and not white(h8)",
        ),
        ("super_circe+volage", "8/8/6k1/8/2q5/3K4/8/8 w", "d3c4,a1", "white(a1)"),
        ("anticirce+volage", "8/1k6/8/8/7p/8/5K2/7Q w", "Qxh4", "is(d1, Queen) and black(d1)"),
        ("alice+sentinelles", "7k/8/8/8/8/3N{second_board}4/8/K7 w", "d3f4", "second_board(d3)"),
        ("einstein+sentinelles", "7k/8/8/8/8/8/8/K7 w", "a1b1", "is(a1, Pawn)"),
        ("einstein+messigny", "7k/8/8/8/8/1r6/K7/3R4 w", "d1b3", "is(b3, Rook)"),
        ("line_chameleon+einstein", "7k/8/8/8/8/8/8/K2Q4 w", "d1b3", "is(b3, Pawn)"),
        ("chameleon_chess+einstein", "7k/8/8/8/8/8/8/K2Q4 w", "d1b3", "is(b3, Pawn)"),
        ("einstein+chameleon_chess", "7k/8/8/8/8/8/8/K2Q4 w", "d1b3", "is(b3, Queen)"),
        ("castling_chess+einstein", "7k/8/8/8/3n4/8/8/K7 w", "a1c3", "is(b2, Pawn)"),
        ("castling_chess+haaner", "7k/8/8/8/3n4/8/8/K7 w", "a1c3", "piece(d4) == hole"),
        ("mirror_circe+file_circe", KNIGHT, "Rxd3", "is(d1, Knight)"),
        ("mirror_circe+couscous_circe", KNIGHT, "Rxd3", "is(a8, Knight)"),
        ("mirror_circe+equipollents_circe", KNIGHT, "Rxd3", "is(d1, Knight)"),
        ("circe+kamikaze", KNIGHT.replace("R", "R{kamikaze}"), "Rxd3", "is(h1, Rook) and is(g8, Knight)"),
        ("einstein+annan", "8/P7/8/8/8/7k/8/K7 w", "a8", "is(a8, Pawn)"),
        ("capablanca+circe", "9k/10/10/10/10/3a6/10/K2R6 w", "Rxd3", "is(c8, Archbishop)"),
        ("capablanca+circe", "9k/10/10/10/10/3b6/10/K2R6 w", "Rxd3", "is(g8, Bishop)"),
        ("shogi+circe", "k8/9/9/9/3r5/9/9/9/K2R5[] w", "d1d5", "is(b8, Rook)"),
        ("shogi+circe", "k8/9/9/9/3p5/9/9/9/K2R5[] w", "d1d5", "is(d7, Pawn)"),
        ("xiangqi+circe", "5k3/9/9/9/9/6c2/9/9/9/3K2R2 w", "g1g5", "is(h8, Cannon)"),
        ("xiangqi+circe", "5k3/9/9/9/9/6p2/9/9/9/3K2R2 w", "g1g5", "is(g7, Soldier)"),
    ],
)
def test_what_a_move_leaves_in_a_mix(rules, fen, move, query):
    assert chesslogic.load(rules).position(fen).play(move).ask(query)


@pytest.mark.parametrize(
    "name", [*SQUARES, "clone_circe", "couscous_circe", "chameleon_circe", "mirror_circe"]
)
@pytest.mark.sampled(4)
def test_an_option_says_whether_the_captor_matters(name, rules_of):
    plain = chesslogic.load(f"{name}+assassin_circe")
    thorough = rules_of(f"use {name}, assassin_circe(captor_matters = true)")
    for king in ("a8", "g8", "d7", "e4", "d1", "h1"):
        question = f"opponent(unsafe_to_cross({king}))"
        men = f"White Kb2 Rd3 Bb3 Black K{king} Sd5"
        assert plain.position(men).ask(question) == thorough.position(men).ask(question)


@pytest.mark.parametrize("name", ["shogi+circe", "shogi+annan"])
def test_a_games_own_pawn_leaves_the_first_rank(name):
    assert "e1e2" in ucis(chesslogic.load(name).position("k8/9/9/9/9/9/9/9/K3P4[] w").legal_moves())


def test_the_tables_name_shipped_files():
    shipped = {path.stem for path in (ROOT / "rules").rglob("*.rules")}
    assert set((ROOT / "rules/conditions/order.tsv").read_text(encoding="utf-8").split()[1:]) <= shipped
    assert all(each.files | each.others <= shipped and not each.files & each.others for each in accidents())


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        (
            "alice+white_minimummer",
            "~1: cooked (2 keys). Popeye may differ here: it drops the condition",
        ),
        ("patience", "~1: cooked (3 keys). Popeye may differ here: it plays as if"),
        ("white_minimummer", "~1: cooked (2 keys)\n"),
    ],
)
def test_solve_says_where_popeye_may_differ(cli, rules, verdict):
    asked = ("solve", "White Ka1 Black Kh8", "~1", "--rules", rules)
    assert verdict in cli(*asked).out
    assert ("popeye_accidents" in json.loads(cli(*asked, "--json").out)) == ("Popeye" in verdict)


@needs_data
@pytest.mark.parametrize(("name", "step", "most"), [("mixes", 50, 13), ("more-conditions", 85, 25)])
def test_a_position_has_popeyes_count_or_is_listed(name, step, most):
    rows = (OUTSIDE / f"popeye/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    differing = []
    for row in map(json.loads, rows if EXHAUSTIVE else rows[::step]):
        position = chesslogic.read_problems(row["input"])[0].position
        if position.perft(2, native=False) != row["lines"]:
            assert accidents_in(position.context.ruleset), row["input"]
            differing.append(row["topic"])
    assert len(differing) <= most
