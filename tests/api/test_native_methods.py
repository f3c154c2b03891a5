"""The methods as machine code, held to the Python that they stand for."""

import gc
import inspect
import pickle
import random
import subprocess
import sys
import threading
import weakref
from contextlib import suppress

import pytest
from inventions import invented_position, invented_rules
from support import EXHAUSTIVE, ROOT, needs_llvm
from typed_rules import typed_rules, typed_seeds

import chesslogic
from chesslogic import ChessLogicError, Game, Position, RuleSet
from chesslogic.api.native import switch
from chesslogic.explain.checks import warnings_of
from chesslogic.formats.popeye.position_twins import parts_of_position

pytestmark = needs_llvm
GAMES = [
    "chess",
    "crazyhouse",
    "3check+atomic",
    "shogi",
    "circe",
    "glinski",
    "capablanca",
    "seirawan",
    "ataxx",
]
if EXHAUSTIVE:
    GAMES += sorted({path.stem for path in (ROOT / "rules" / "variants").glob("*/*.rules")} - set(GAMES))
    GAMES += [
        "fairy",
        "alice",
        "neutral",
        "annan",
        "madrasi",
        "super_circe",
        "take_and_make",
        "parrain_circe",
    ]


def in_machine_code(position):
    with suppress(chesslogic.RuleError):
        position.playable()
    position.report(None, 0, native=True)
    return position


def in_python(receiver, method, *arguments, **options):
    return switch._definitions[f"{type(receiver).__name__}_{method}"].__wrapped__(
        receiver, *arguments, **options
    )


def facts(call):
    try:
        result = call()
    except ChessLogicError as error:
        return type(error), str(error)
    if isinstance(result, Position):
        warnings = warnings_of(result.context.solver, result.reading)
        return result.setup, result.ply.state, result.ply.index, result.last_move, result.subject(), warnings
    return result


def assert_alike(receiver, method, *arguments, **options):
    own = facts(lambda: getattr(receiver, method)(*arguments, **options))
    assert own == facts(lambda: in_python(receiver, method, *arguments, **options)), (
        receiver,
        method,
        arguments,
    )
    return own


@pytest.fixture
def left_to_python(monkeypatch):
    """It gains two items for each call that machine code does not answer."""
    calls = []
    monkeypatch.setattr(switch, "perf_counter", lambda: calls.append(0) or 0)
    return calls


def garbled(text, chance):
    at = chance.randrange(len(text))
    new = chance.choice([*"KQkqPpRrNnab0123489 /-+~[]{}()*w\n\0é", "", "", text[at - 1], "{unmoved}", " 1"])
    return text[:at] + new + text[at + chance.randrange(2) :]


def assert_play_alike(start, chance, plies):
    rules, game, earlier = start.rules, Game(start), []
    for _ in range(plies):
        position, moves = game.position, assert_alike(game.position, "legal_moves")
        fen = assert_alike(position, "fen", shredder=chance.random() < 0.2)
        for method in ("is_check", "is_valid", "outcome"):
            assert_alike(position, method)
        assert_alike(
            position, "attackers", chance.choice(rules.squares), chance.choice(["white", "black", None])
        )
        assert_alike(game, "outcome", claim=chance.random() < 0.5)
        marked = position.context.ruleset.board.names_in(position.setup.marked)
        for text in (
            fen,
            fen.replace(" - 0", f" {''.join(marked)} 0"),
            garbled(fen, chance),
            garbled(fen, chance),
        ):
            if len(assert_alike(rules, "position", text)) > 2:
                assert_alike(rules.position(text), "is_valid")
        if not moves or isinstance(moves, tuple):
            game = Game(start)
            continue
        earlier = [*earlier[-3:], chance.choice(moves)]
        for move in earlier[::-1][:3]:
            san = assert_alike(position, "san", move)
            for written in (move, move.uci(), san if isinstance(san, str) else "O-O"):
                assert_alike(position, "play", written)
        # Going back and forth makes repetitions.
        back = [m for m in moves if game.moves[1:] and m.path == game.moves[-2].path[::-1]]
        with suppress(chesslogic.RuleError):
            game.play(back[0] if back and chance.random() < 0.6 else earlier[-1])
        if game.moves and chance.random() < 0.05:
            game.undo()


@pytest.mark.parametrize("name", GAMES)
def test_random_games(name):
    assert_play_alike(
        in_machine_code(chesslogic.load(name).start), random.Random(name), 150 if EXHAUSTIVE else 30
    )


@pytest.mark.parametrize(
    "fen",
    [
        "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1",
        "4k3/8/8/2pP4/1p6/8/P1P5/4K3 w - c6 0 1",
        "4k3/1P6/8/8/8/Q1Q5/8/Q1Q1K3 w - - 98 70",
        "7k/8/8/8/8/8/3n4/KB6 w - - 146 1",
    ],
)
def test_rights_rivals_and_endings(standard, fen):
    assert_play_alike(in_machine_code(standard.position(fen)), random.Random(fen), 16)


@pytest.mark.parametrize("seed", typed_seeds(200 if EXHAUSTIVE else 2))
def test_invented_rules(rules_of, seed):
    chance = random.Random(seed)
    text, size = typed_rules(chance) if seed % 2 else invented_rules(chance, conditions=seed % 4 // 2)
    try:
        start = in_machine_code(rules_of(text).position(invented_position(chance, size)))
    except chesslogic.RuleError:
        pytest.skip("these rules make no game")
    assert_play_alike(start, chance, 15)


def test_the_kinds_that_play_began_with():
    start = in_machine_code(
        chesslogic.load("fairy").position("4k3/P5(grasshopper)1/8/8/8/8/p5R1/4K3 w - - 0 1")
    )
    for position in (start, start.play("Rxa2"), start.play("Rxg7"), start.play("a8=Q").play("Kf7")):
        assert_alike(start.rules, "position", assert_alike(position, "fen"))
    assert "diagram" in start.play("Rxg7").fen()


def test_a_fen_states_its_rights_however_it_was_read(standard):
    fen = "4k2r/8/8/8/8/8/8/K7 b - - 0 1"
    in_machine_code(standard.start)
    for position in (standard.position(fen), in_python(standard, "position", fen)):
        (part,) = parts_of_position(position.context, position.reading, "-1->h#1")
        assert part.has_rights


def test_endings_that_look_back(rules_of):
    rules = rules_of(
        'use chess  start "4k3/8/8/8/8/8/8/R3K3 w"\n'
        'claim draw "same piece" if plies > 2 and latest.mover == Rook and ago(2, latest.mover == Rook)\n'
        'claim win "long" if plies == 9'
    )
    position = in_machine_code(rules.start)
    assert_play_alike(position, random.Random(1), 20)
    reasons = []
    for move in "Ra2 Kd8 Ra3 Ke8 Kd1 Kd8 Ke1 Ke8 Kd1".split():  # noqa: SIM905
        position = position.play(move)
        reasons.append(assert_alike(position, "outcome", claim=True))
    assert [(at, each.reason) for at, each in enumerate(reasons) if each] == [(2, "same piece"), (8, "long")]


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "shogi"])
def test_ordinary_calls_are_answered_without_python(name, left_to_python):
    rules, chance = chesslogic.load(name), random.Random(2)
    game = Game(in_machine_code(rules.start))
    rules.start.report(None, 0)
    for _ in range(40):
        position = rules.position(game.position.fen())
        move = chance.choice(position.legal_moves())
        assert position.is_valid() and not position.outcome() and not game.outcome(claim=True)
        assert position.play(move).is_check() == position.san(move).endswith("+")
        assert move.origin is None or position.attackers(move.origin, by="white") is not None
        game.play(move)
    assert len(left_to_python) <= 2  # One may have come up for review.


@pytest.mark.parametrize("name", ["duck", "checkers", "janggi"])
def test_a_move_is_played_without_its_name_and_named_alike_later(name, left_to_python):
    chance, game = random.Random(3), Game(in_machine_code(chesslogic.load(name).start))
    for _ in range(6):
        game.play(chance.choice(game.position.legal_moves()))
    assert len(left_to_python) <= 2
    for before, move, after in zip(game.positions, game.moves, game.positions[1:], strict=False):
        assert before.play(move.uci()) == after == before.play(pickle.loads(pickle.dumps(move)))
    engine, state = game.position.playable()
    assert game.position.legal_moves() == engine.legal(state) == in_python(game.position, "legal_moves")


def test_any_arguments(standard):
    position = in_machine_code(standard.start).play("e4")
    for arguments in [(), ("E4",), ("e4", "White"), ("e4", "red"), (4,), ([],), ("e4", []), ("\ud800",)]:
        if arguments:
            assert_alike(position, "attackers", *arguments)
            assert_alike(position, "play", arguments[0])
            assert_alike(standard, "position", arguments[0])
    assert position.attackers(by="white", square="d5") == ["e4"]
    assert position.outcome(claim=1) is None
    for wrong in (position.play, lambda: position.outcome(True), lambda: position.fen(claim=True)):
        with pytest.raises(TypeError):
            wrong()
    assert str(inspect.signature(position.attackers)) == "(square, by=None)"
    assert RuleSet.position.__doc__.startswith("Read a FEN")


def test_a_move_of_other_rules_is_played_by_its_text(standard):
    move = in_machine_code(chesslogic.load("crazyhouse").start).move("Nf3")
    assert in_machine_code(standard.start).play(move) == standard.start.play("Nf3")


def test_a_fault_of_the_rules_is_worded_and_play_goes_on(rules_of):
    rules = rules_of("use chess\nforbid if 1 // (count(is(s, Pawn) for s in pieces) - 15) > 9")
    position = in_machine_code(rules.start).play("e4").play("d5")
    with pytest.raises(chesslogic.RuleError, match="divides by zero"):
        position.legal_moves()
    assert len(rules.start.legal_moves()) == 20


def test_no_reference_is_lost_or_left(standard):
    start = in_machine_code(standard.start)
    move, fen = start.move("e4"), start.play("e4").fen()

    def counts():
        for _ in range(200):
            position = standard.position(start.play(move).fen())
            position.legal_moves(), position.attackers("f6"), position.san("Nf6"), position.is_valid()
            position.outcome(), position.is_check(), standard.position(fen[:-4]), position.attackers("F6")
        del position
        gc.collect()
        shared = (move, standard, start.ply, start.playable()[0], fen, start.attackers("f3")[0])
        return [*map(sys.getrefcount, shared)], sys.getallocatedblocks()

    _, (first, blocks), (second, more) = counts(), counts(), counts()
    assert first == second
    assert more - blocks < 100


def test_a_game_that_is_dropped_is_freed(standard):
    game = Game(in_machine_code(standard.start))
    game.play("e4 e5")
    game.outcome()
    game = weakref.ref(game)
    assert game() is None


def test_threads_share_positions_while_tables_are_filled(rules_of):
    start = in_machine_code(rules_of('use chess  about "Its tables are not in the cache."').start)

    def fens(seed, ask):
        chance, position, found = random.Random(seed), start, []
        while len(found) < 60 and not ask(position, "outcome"):
            position = ask(position, "play", chance.choice(sorted(ask(position, "legal_moves"), key=str)))
            found.append(ask(position, "fen"))
        return found

    results, interval = {}, sys.getswitchinterval()

    def run(seed):
        results[seed] = fens(seed, lambda position, name, *more: getattr(position, name)(*more))

    threads = [threading.Thread(target=run, args=[seed]) for seed in range(4)]
    sys.setswitchinterval(1e-5)
    try:
        for step in ("start", "join"):
            for thread in threads:
                getattr(thread, step)()
    finally:
        sys.setswitchinterval(interval)
    assert results == {seed: fens(seed, in_python) for seed in range(4)}


def test_the_switch_raises_no_fault_of_the_rules(rules_of, monkeypatch):
    monkeypatch.setattr(switch, "_SECONDS_A_REPORT", 0)
    rules = rules_of('use chess piece A "A" { goes if 1 // (dx - dx) == 1 }')
    for _ in range(2):
        position = rules.position("k7/8/8/8/8/8/8/A6K b - - 0 1")
        with pytest.raises(chesslogic.RuleError, match="divides by zero"):
            in_machine_code(position).is_check()


def test_methods_that_a_program_has_kept_or_replaced():
    script = """if True:
        import pickle, chesslogic
        from chesslogic.api.native import switch
        rules = chesslogic.load()
        read, fen = rules.position, rules.start.fen()
        chesslogic.Position.san = lambda self, move: "mine"
        class Counted(chesslogic.Game):
            def play(self, move): return super().play(move), len(self.moves)
        rules.start.report(None, 0, native=True)
        switch.perf_counter = None  # Any call that is left to Python now fails.
        game = Counted(read(fen))
        position, count = game.play(game.position.legal_moves()[0])
        print(position.san("e5"), count, game.outcome())
        switch.perf_counter = lambda: 0
        print(pickle.loads(pickle.dumps(position.fen))() == position.fen())
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "mine 1 None\nTrue\n"
