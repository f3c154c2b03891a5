"""Last moves: none is missed, and each plays forward to the position."""

from itertools import islice, product
from random import Random

import chess
import pytest
from inventions import invented_position, invented_rules, with_attributes
from support import EXHAUSTIVE, ROOT
from typed_rules import typed_rules, typed_seeds

import chesslogic
from chesslogic.retraction.refusals import IrreversibleError

SMULLYAN = "8/8/8/1r1b4/B7/2K5/8/3k4 b - - 0 1"
OTHER_STARTS = ("4k2r/1pp2pp1/3N4/8/8/3n4/1PP2PP1/4K2R w", "8/2r3b1/8/3n4/8/2N5/P3R3/8 b")
"""For the conditions under which the usual array has no move."""
SAMPLE = (  # noqa: SIM905
    "circe andernach madrasi annan alice neutral einstein masand haaner disparate all_in_chess "
    "white_follow_my_leader crazyhouse 3check antichess minishogi minixiangqi seirawan isolation"
).split()
SHIPPED = sorted(
    path.stem for folder in ("variants", "conditions") for path in (ROOT / "rules" / folder).rglob("*.rules")
)


def texts(position):
    return sorted(map(str, position.retractions()))


def but_for_clocks(position):
    setup = position.setup
    tallies = {
        slot
        for v in position.context.ruleset.variables
        if v.is_tally
        for slot in range(v.slots.stop)[v.slots]
    }
    values = tuple(0 if slot in tallies else value for slot, value in enumerate(setup.variables))
    return position.rules.position_of(setup._replace(clock=0, number=1, variables=values))


def sort_of(before, move, after):
    """How many squares a move changes, and which other parts of the position."""
    old, new = before.setup, after.setup
    parts = [getattr(old, part) != getattr(new, part) for part in old._fields if part != "number"]
    changes = min(5, sum(map(int.__ne__, old.cells, new.cells)))
    return (
        changes + move.captures + bool(move.promotion),
        changes,
        move.captures,
        bool(move.promotion),
        *parts,
    )


def eventful_moves(position, seed, plies, count):
    """One of each sort among some of the legal moves of a random game, those that change the most first."""
    chance, sorts = Random(seed), {}
    for _ in range(plies):
        if not (moves := sorted(position.legal_moves(), key=str)):
            break
        captures = [move for move in moves if move.captures]
        played = chance.choice(captures if captures and chance.random() < 0.5 else moves)
        others = captures[:4] + chance.sample(moves, min(len(moves), 12 * EXHAUSTIVE))
        for step in ((position, move, position.play(move)) for move in (*others, played)):
            sorts.setdefault(sort_of(*step), []).append(step)
        position = position.play(played)
    return [chance.choice(sorts[sort]) for sort in sorted(sorts, reverse=True)[:count]]


def assert_undone(before, move, after, listed=100):
    found = after.retractions()
    for each in islice(found, 0, listed, 11):
        assert but_for_clocks(each.before.play(each.move)) == but_for_clocks(after), (
            f"{each} in {after.fen()}"
        )
        assert not each.before.context.solver.in_check(each.before.setup, 1 - each.before.setup.turn)
    if not before.context.solver.in_check(before.setup, 1 - before.setup.turn):
        assert found.find(before, move), f"{move} in {before.fen()}"


@pytest.mark.parametrize("name", SHIPPED if EXHAUSTIVE else SAMPLE)
def test_a_move_is_among_the_last_moves_of_its_result(name):
    rules = chesslogic.load(name)
    first = next(each for each in map(rules.position, ("start", *OTHER_STARTS)) if each.legal_moves())
    steps = eventful_moves(first, 1, *((80, 12) if EXHAUSTIVE else (24, 1)))
    assert steps
    try:
        for step in steps:
            assert_undone(*step)
    except chesslogic.RuleError as error:
        if name in SAMPLE or not isinstance(error, IrreversibleError):
            raise
        pytest.skip(error.message)


@pytest.mark.parametrize("seed", typed_seeds(300) if EXHAUSTIVE else [4, 9])
def test_under_invented_rules(seed):
    chance = Random(seed)
    text, size = typed_rules(chance) if seed % 2 else invented_rules(chance, conditions=seed % 3)
    rules = chesslogic.loads(text)
    solver, first = (
        rules.context.solver,
        with_attributes(rules.position(invented_position(chance, size)), chance),
    )

    def is_ordinary(before, after):
        """No piece stands where it can't, and no royal one is lost."""
        lost = (
            len(solver.royal_pieces(after, side)) < len(solver.royal_pieces(before, side)) for side in (0, 1)
        )
        return not any(lost) and not any(solver.misplacement(c, s) for s, c in enumerate(before.cells) if c)

    try:
        for before, move, after in eventful_moves(first, seed, 12, 6):
            if is_ordinary(before.setup, after.setup):
                assert_undone(before, move, after, 12)
    except IrreversibleError as error:
        pytest.skip(error.message)


def brute_force(board):
    """Each piece from each empty square, with each victim, on its target or beside it, and the two castlings."""
    side, found = not board.turn, set()
    victims = [None, *(chess.Piece(kind, board.turn) for kind in chess.PIECE_TYPES[:5])]

    def attempt(move, changes, rights=0, passed=None):
        before = board.copy(stack=False)
        before.turn, before.ep_square = side, passed
        for square, piece in changes.items():
            before.set_piece_at(square, piece)
        before.castling_rights |= rights
        faults = chess.STATUS_OPPOSITE_CHECK | chess.STATUS_PAWNS_ON_BACKRANK | chess.STATUS_INVALID_EP_SQUARE
        if before.is_legal(move) and not before.status() & faults:
            text = before.epd()
            before.push(move)
            if before.epd() == board.epd():
                found.add((move.uci(), text))

    for target, piece in board.piece_map(mask=board.occupied_co[side]).items():
        for origin, promoted in product(chess.SquareSet(~board.occupied & chess.BB_ALL), (False, True)):
            if promoted and not chess.BB_SQUARES[target] & chess.BB_BACKRANKS:
                continue
            move = chess.Move(origin, target, piece.piece_type if promoted else None)
            mover = chess.Piece(chess.PAWN, side) if promoted else piece
            for victim in victims:
                attempt(move, {origin: mover, target: victim})
            beside = chess.square(chess.square_file(target), chess.square_rank(origin))
            if mover.piece_type == chess.PAWN and not board.piece_at(beside) and beside != origin:
                attempt(move, {origin: mover, target: None, beside: victims[1]}, passed=target)
    rank = 0 if side else 56
    for king, rook, corner in ((6, 5, 7), (2, 3, 0)):
        if not board.piece_at(rank + 4) and not board.piece_at(rank + corner):
            homes = {rank + 4: chess.Piece(chess.KING, side), rank + corner: chess.Piece(chess.ROOK, side)}
            attempt(
                chess.Move(rank + 4, rank + king),
                {rank + king: None, rank + rook: None} | homes,
                1 << rank + corner,
            )
    return found


POSITIONS = [
    SMULLYAN,
    "r3k2r/8/8/8/8/8/8/2KR3R b kq - 0 1",
    "N3k3/8/3P4/8/8/8/8/5RK1 b - - 0 1",
    "N3k3/3p4/3P4/8/8/8/8/4K2R b K - 0 1",
    "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1",
    "4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1",
    "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1",
    "5rk1/8/8/8/8/8/8/n4K2 w - - 0 1",
]


@pytest.mark.parametrize("seed", range(40 if EXHAUSTIVE else 1))
def test_chess_agrees_with_a_brute_force(standard, seed):
    played = [after.fen() for _, _, after in eventful_moves(standard.start, seed, 120, 3)]
    for fen in played + POSITIONS * (seed == 0):
        found = [
            (each.move.uci(), each.before.fen().rsplit(" ", 2)[0])
            for each in standard.position(fen).retractions()
        ]
        assert sorted(found) == sorted(brute_force(chess.Board(fen))), fen


def test_a_retractor_agrees_with_a_brute_force(standard):
    fen, expected = "7k/4N1pp/3P4/8/8/8/8/KR6 b - - 0 1", []
    for uci, earlier in brute_force(chess.Board(fen)):
        board = chess.Board(earlier)
        for move in list(board.legal_moves):
            board.push(move)
            expected += [[uci, move.uci()]] * board.is_checkmate()
            board.pop()
    assert sorted(standard.position(fen).solve("-1->#1").lines) == sorted(expected) != []


def test_the_general_method_agrees_with_the_kernel(standard):
    idle = chesslogic.loads("use chess\nafter move then remove to if to == from")
    for fen in POSITIONS:
        assert texts(idle.position(fen)) == texts(standard.position(fen)), fen


@pytest.mark.parametrize(
    ("name", "fen", "text"),
    [
        ("chess", "4k3/8/8/7K/8/8/8/8 b - - 0 1", "Kg6xRh5"),
        ("chess", "N3k3/8/8/8/8/8/8/4K3 b - - 0 1", "b7xQa8=N"),
        ("chess", "4k3/8/3P4/8/8/8/8/4K3 b - - 0 1", "e5xPd6ep"),
        ("chess", "4k3/8/8/8/8/8/8/2KR4 b - - 0 1", "O-O-O"),
        ("chess960", "4k3/8/8/8/8/8/8/5RK1 b - - 0 1", "O-O[b1,c1]"),
        ("circe", "r3k3/8/8/3K4/8/8/8/8 b q - 0 1", "Kc4xRd5[+bRa8]"),
        ("andernach", "4k3/8/8/3n4/8/8/8/4K3 b - - 0 1", "Nc3xPd5[wNd5=bN]"),
        ("crazyhouse", "4k3/8/8/3N4/8/8/8/4K3[] b - - 0 1", "N@d5"),
    ],
)
def test_notation(name, fen, text):
    position = chesslogic.load(name).position(fen)
    assert text in texts(position)
    assert position.why_retraction(text)


def test_any_kind_but_a_royal_one_may_have_been_captured():
    rules = chesslogic.loads('use chess\nuse Grasshopper "G", Locust "L" from fairy')
    found = rules.position("4k3/8/8/8/8/8/8/L3K3 b - - 0 1").retractions()
    assert {name for each in found for name in each.captured} == set(rules.pieces) - {"King"}
    assert "La4-a1[xGa2]" in map(str, found)


def test_a_piece_is_put_back_only_where_play_can_leave_it():
    fen = "4k3/8/8/8/8/8/8/K7 b - - 0 1"
    assert "Kb1xPa1" not in texts(chesslogic.load("circe").position(fen))
    shoved = chesslogic.loads(
        "use chess\non finish if mover == Pawn and capture then move to to (to.file, 8)"
    )
    assert "Kb1xPa1" in texts(shoved.position(fen))


def test_a_variable_has_the_value_that_the_move_needs():
    rules = chesslogic.loads("use chess\nforbid if mover == Knight and last.mover != Queen")
    after = rules.position("4k3/8/8/8/8/8/8/N3K3 b - - 0 1 ")
    assert not after.retractions()
    after = chesslogic.Game(rules.position("3qk3/8/8/8/8/1N6/8/4K3 b - - 0 1")).play("Qc8 Na1")
    knights = [each for each in after.retractions() if each.move.piece == "Knight"]
    assert knights and all(
        each.before.play(each.move).fen().split()[0] == after.fen().split()[0] for each in knights
    )


def test_a_variable_may_hold_a_wall_though_no_square_does():
    idle = chesslogic.loads("use chess\nvariable kept = wall\non finish then set kept to kept")
    assert "Ng1-f3" in texts(idle.game().play("Nf3"))


def test_going_further_back_leaves_unused_rights_open(standard):
    (last,) = (each for each in standard.game().play("e4 a6 e5 d5 h3").retractions() if str(each) == "h2-h3")
    assert "d7-d5" in map(str, last.retractions())
    assert "d7-d5" not in texts(last.before)


def test_an_explosion_gives_families_that_expand_lazily():
    game = chesslogic.load("atomic").game()
    before, after = game.play("Nf3 a6 Ne5 a5"), game.play("Nxd7")
    found = after.retractions()
    assert max(family.size for family in found.families) > 10**6
    assert str(found.find(before, "Nxd7")).startswith("Ne5xPd7[")
    family = next(each for each in found.families if each.move_text.startswith("Ne5x?d7") and each.example)
    assert "k" in family.squares["e8"]
    assert all(each.before.play(each.move).setup.cells == after.setup.cells for each in islice(family, 20))
    with pytest.raises(chesslogic.RuleError, match="too many"):
        list(found.lines(2))


def test_no_explosion_can_have_given_a_knights_check():
    position = chesslogic.load("atomic").game().play("Nf3 a6 Ne5 e6 Nc4 c6 Nd6+")
    assert sorted(map(str, position.retractions())) == ["Nb5-d6", "Nc4-d6", "Ne4-d6", "Nf5-d6"]


def test_an_explosion_may_have_uncovered_a_check():
    game = chesslogic.load("atomic").game("4k3/8/8/3pN3/8/8/B7/K3R3 w - - 0 1")
    before, after = game.position, game.play("Bxd5")
    assert after.is_check() and after.retractions().find(before, "Bxd5")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("variable n = 0\non finish then set n to n // 2", "'n' may have been any number"),
        (
            "variable seen up to 3 squares = []\non finish then set seen to [to]",
            "'seen' may have been any list",
        ),
        ("\non continue while capture choose s in [to] then move to to s", "repeated"),
        ("tally n = 0\nforbid if n > 3\non finish then set n to n + 1", "depends on what 'n' was"),
    ],
)
def test_what_cannot_be_undone_is_refused_with_its_line(rule, cause):
    with pytest.raises(chesslogic.RuleError, match=cause) as caught:
        chesslogic.loads(f"use chess\n{rule}").start.retractions()
    assert caught.value.span.line == 3


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        (SMULLYAN, "Bb3-a4", "the white bishop on b3 attacks d1"),
        (SMULLYAN, "Kb3xKc3", "royal"),
        (SMULLYAN, "Ka1-c3", "wrong shape"),
        (SMULLYAN, "Qc3", "has no queen on c3"),
        ("4k3/8/8/8/8/8/P7/K7 b - - 0 1", "Ka2-a1", "a2 holds a white pawn"),
        ("4k3/8/8/8/8/8/P7/K7 b - - 0 1", "Kb1xPa1", "can't stand on a1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1", "d7-d5", "would have led to 4k3/8/8/3pP3/8/8/8/4K3 w - d6"),
        ("4k3/3p4/3P4/8/8/8/8/4K3 b - - 0 1", "e5xPd6ep", "needs d6 as the en passant square"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1", "d7-d5", "would have left d6 as the en passant square"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "Kd8-e8", "would not have left d6"),
        ("4k3/8/8/8/8/8/8/4K2R b K - 0 1", "Ke2-e1", "the king on e1 has never moved"),
        ("4k3/8/8/8/8/8/8/4NRK1 b - - 0 1", "O-O", "don't stand as that move would have left them"),
        ("4r2k/8/8/8/8/8/8/5RK1 b - - 0 1", "O-O", "e1 is attacked"),
    ],
)
def test_why_not(standard, fen, move, reason):
    explanation = standard.position(fen).why_retraction(move)
    assert not explanation and reason in str(explanation)


def test_queries_have_the_same_list(standard):
    position = standard.position(SMULLYAN)
    assert position.ask("retractions") == texts(position)
    assert position.ask("count(m.from == b3 and m.mover == King and m.capture for m in retractions)") == 5
    with pytest.raises(chesslogic.RuleError, match="facts"):
        position.ask('"Kb3-c3" in retractions')
