import json
import math
import pickle
import random
import re

import pytest
from support import EXHAUSTIVE, ROOT, needs_llvm

import chesslogic
from chesslogic.authoring.catalogue import Group, names
from chesslogic.model.move import NO_LEGAL_MOVE
from chesslogic.search.alphabeta.driver import Budget, Searcher
from chesslogic.search.alphabeta.evaluation import VERDICT
from chesslogic.search.alphabeta.game import OpponentGame
from chesslogic.search.alphabeta.objectives import Objectives
from chesslogic.search.alphabeta.weights import piece_worths
from chesslogic.search.verdicts import DRAWN, LOST, UNDECIDED, WON


def best(position, **limits):
    advice = position.best(native=False, **limits)
    return position.san(advice.move), advice


def test_a_mate_is_found_with_its_line():
    position = chesslogic.load().position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    move, advice = best(position, depth=3)
    assert (move, advice.score, advice.plies_to_end) == ("Ra6", math.inf, 3)
    game = position.rules.game(position)
    for each in advice.line:
        game.play(each)
    assert game.outcome().winner == "white"
    assert position.play(advice.move).best(depth=2, native=False).score == -math.inf
    assert pickle.loads(pickle.dumps(advice)) == advice


def test_a_guarded_pawn_is_not_taken():
    move, advice = best(chesslogic.load().position("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1"), depth=1)
    assert move != "Qxd5"
    assert 5 < advice.score < 10


def test_the_history_counts():
    game = chesslogic.load().game("6k1/8/8/8/8/q7/8/6NK w - - 0 1")
    assert game.best(depth=2, native=False).score < -4
    game.play("Nf3 Kh8 Ng1 Kg8 Nf3 Kh8 Ng1")
    assert game.position.san(game.best(depth=2, native=False).move) != "Kg8"
    game.play("Kg8")
    assert game.best(depth=2, native=False).score == 0


def test_the_clock_counts():
    assert best(chesslogic.load().position("7k/8/8/8/8/8/8/KQ6 w - - 99 90"), depth=2)[1].score == 0
    assert best(chesslogic.load().position("7k/8/6K1/8/8/8/8/1Q6 w - - 99 90"), depth=2)[0] == "Qb8#"


SHUFFLING = """
board 3 x 2
start "w2/2W w - - 0 1"
piece Wazir "W" { moves if dy == 0 and abs(dx) == 1 }
"""


def forced(game, plies):
    """By trying every line: 1 if White wins within so many plies, -1 if Black does, and else 0."""
    if (outcome := game.outcome()) or not plies:
        return {"white": 1, "black": -1}.get(outcome and outcome.winner, 0)
    results = []
    for move in game.position.legal_moves():
        game.play(move)
        results.append(forced(game, plies - 1))
        game.undo()
    return (max if game.position.turn == "white" else min)(results)


@pytest.mark.parametrize(
    ("endings", "result"),
    [
        ('loss "too slow" if move_number >= 6', -1),
        ('win "held out" if plies >= 9', -1),
        ('win "held out" if clock >= 2 * 5', 1),
        ('draw "slow" if clock >= 7 \n win "held out" if plies >= 9', 0),
    ],
)
def test_a_cycle_is_no_escape_from_a_deadline(rules, endings, result):
    game = rules(SHUFFLING + endings).game()
    score = game.best(depth=12, native=False).score
    assert (score == math.inf) - (score == -math.inf) == forced(game, 10) == result


def test_a_position_without_its_castling_right_is_not_a_repetition():
    game = chesslogic.load().game("4k2r/8/8/8/8/8/8/1N2K3 b k - 0 1")
    game.play("Rh7 Nc3 Rh8")
    assert game.best(depth=1, native=False).score < -0.2
    game.play("Nb1 Rh7 Nc3 Rh8")
    assert game.best(depth=1, native=False).score == 0


def test_a_side_that_moves_again_uses_both_moves(rules):
    game = rules(
        """
        board 4 x 4
        start "2p1/4/4/P3 w - - 0 1"
        piece Rook "P" { goes if ride(symmetric(0, 1)) }
        variable second = false
        on finish then set second to not second
        again if second
        loss "wiped out" if not any(friend(s) for s in pieces)
        """
    )
    _, advice = best(game.start, depth=3)
    assert (advice.score, advice.plies_to_end, advice.line[1].target) == (math.inf, 2, "c4")


def test_a_pass_is_played_where_any_move_loses(rules):
    game = rules(
        """
        board 1 x 4
        start "p/1/1/P w - - 0 1"
        piece Pawn "P" { goes if dy == 1 }
        pass
        loss "wiped out" if not any(friend(s) for s in pieces)
        """
    )
    assert best(game.start.play("a2"), depth=3)[1].move.is_pass


def test_a_choice_is_part_of_the_move(rules):
    game = rules(
        """
        board 3 x 2
        start "1*w/W2 w - - 0 1"
        walls []
        piece Wazir "W" { moves if leap(0, 1) }
        on finish choose s in squares if empty(s) then put wall on s
        loss "shut in" if stalemate
        """
    )
    _, advice = best(game.start, depth=2)
    assert advice.plies_to_end == 1
    assert game.start.play(advice.move).outcome().winner == "white"


def test_noughts_and_crosses_is_a_draw_until_someone_slips(noughts):
    game = chesslogic.load(noughts).game()
    game.play("P@b2 P@b1")
    assert game.best(depth=9, native=False).score == math.inf
    game.undo()
    while not game.outcome():
        game.play(game.best(depth=8, native=False).move)
    assert game.outcome().winner is None


@pytest.mark.parametrize(
    ("name", "is_burden"),
    [
        ("chess", False),
        ("antichess", True),
        ("losers", True),
        ("horde", False),
        ("duck", False),
        ("shatar", False),
        ("misere", True),
    ],
)
def test_a_burden_is_noticed(name, is_burden):
    rules = chesslogic.load(name)
    assert Objectives(rules.context.referee, rules.start.setup).material_is_a_burden() == is_burden


def test_fewer_stones_may_be_better(rules):
    text = """
        board 3 x 3
        start "P2/3/2p w - - 0 1"
        piece Stone "P" { }
        drops if true
        supply nothing
        let lead = count(friend(s) for s in pieces) - count(enemy(s) for s in pieces)
        win "count" if stalemate and lead %s 0
        loss "stuck" if stalemate
    """
    assert [rules(text % sign).start.opponent().weights.is_burden for sign in "<>"] == [True, False]


def test_a_goal_draws_the_piece_towards_it(rules):
    game = rules(
        """
        board 7 x 7
        start "3k3/7/7/7/7/7/3K3 w - - 0 1"
        royal piece King "K" { goes if max(abs(dx), abs(dy)) == 1 }
        loss "the corner" if enemy(a4) and royal(a4)
        """
    )
    assert best(game.start, depth=1)[0] == "Kc2"


def test_a_rule_file_adds_its_own_term(rules):
    text = 'use gardner\nfavour "the edge" %s 500 * count(friend(s) and is(s, Knight) and s.file == 1 for s in pieces)'
    fen = "4k/4p/5/5/1N1K1 w - - 0 1"
    assert best(rules(text % "most").position(fen), depth=1)[0] == "Na3"
    assert best(rules(text % "least").position(fen), depth=1)[0] != "Na3"


def test_pieces_without_values_come_in_their_usual_order(rules):
    plain = rules(re.sub(r"\bvalue \d+", "", (ROOT / "rules/chess.rules").read_text("utf-8")))
    mobility = plain.start.opponent().mobility
    worths = {
        mobility.compiled.piece_set.pieces[kind].name: w for kind, w in piece_worths(mobility)[0].items()
    }
    assert 2 * worths["Pawn"] < worths["Knight"] <= worths["Bishop"] < worths["Rook"] < worths["Queen"] / 1.5


def test_large_values_keep_their_scale(rules):
    game = rules(
        """
        board 4 x 4
        piece Rook "R" { value 500  goes if ride(symmetric(0, 1)) }
        piece Wazir "W" { goes if leap(0, 1) }
        loss "stuck" if stalemate
        """
    )
    assert 300 < game.position("3w/4/4/RW2 w - - 0 1").best(depth=1, native=False).score < 800


def verdicts(position, seed, plies):
    """The search's verdict and the referee's, along a random game that likes to move back."""
    opponent, chance = position.opponent(), random.Random(seed)
    contest, searcher, game = (
        OpponentGame(opponent, position.setup),
        Searcher(opponent, False),
        opponent.engine.game,
    )
    for at in range(plies):
        searcher._follow(contest.ply)
        line, legal, outcome = searcher._state.argument.history, contest.legal(), contest.outcome()
        line.entries[at].has_no_move = not opponent.engine.can_move(contest.ply.state)
        state = line.states[at]
        found = game.judges(game, searcher._session.work, state, state, 0, at, VERDICT + contest.turn, line)
        results = {None: DRAWN, ("white", "black")[contest.turn]: WON}
        yield (
            found,
            UNDECIDED if outcome in (None, NO_LEGAL_MOVE) else results.get(outcome.winner, LOST),
            outcome,
        )
        if not legal:
            return
        earlier = contest.ply.last(2)[0].move
        back = [n for n in legal if earlier and opponent.engine.moves[n].target == earlier.origin]
        contest.play(chance.choice(back if back and chance.random() < 0.5 else legal))


def test_endings_that_look_back_are_the_referees(looking_back):
    start, reasons = chesslogic.load(looking_back).start, set()
    for seed in range(25):
        for found, expected, outcome in verdicts(start, seed, 40):
            assert found == expected, (seed, outcome)
            reasons.add(outcome and outcome.reason)
    assert reasons >= {"nagging", "nagged", "a long way round", "there and back", "idle", "held", "quiet"}


@pytest.mark.parametrize("name", names(Group.GAME) if EXHAUSTIVE else ["minishogi"])
def test_a_games_endings_are_the_referees(name):
    for found, expected, _ in verdicts(chesslogic.load(name).start, 0, 60):
        assert found == expected


@needs_llvm
def test_machine_code_searches_as_python_does(looking_back):
    start = chesslogic.load(looking_back).start
    opponent, found = start.opponent(), []
    for native in (False, True):
        searcher, contest = (
            Searcher(opponent, opponent.get_ready(native)),
            OpponentGame(opponent, start.setup),
        )
        results = []
        while not contest.outcome():
            results.append(searcher.search(contest.ply, Budget(nodes=250), noise=50)._replace(seconds=0))
            contest.play(results[-1].numbers[0])
        found.append(results)
    assert found[0] == found[1]
    assert start.best(time_limit=0.02).move in start.legal_moves()


def test_every_budget_gives_a_legal_move():
    start = chesslogic.load().start
    for limits in ({"nodes": 1}, {"time_limit": 1e-9}, {"depth": 1}):
        assert start.best(native=False, **limits).move in start.legal_moves()
    assert 100 < start.best(nodes=100, native=False).nodes < 110


@pytest.mark.parametrize(
    "limits", [{"depth": 0}, {"depth": 2.5}, {"nodes": -1}, {"time_limit": 0}, {"time_limit": "1"}]
)
def test_a_bad_budget_is_refused(limits):
    with pytest.raises(chesslogic.ChessLogicError, match=re.escape(repr(*limits.values()))):
        chesslogic.load().start.best(**limits)


def test_the_command(cli):
    answer = json.loads(
        cli("best", "start", "--after", "f3 e5 g4", "--depth", 2, "--no-native", "--json").out
    )
    assert (answer["san"], answer["result"], answer["plies_to_end"], answer["score"]) == (
        "Qh4#",
        "win",
        1,
        None,
    )
    status, _, error = cli("best", "start", "--after", "f3 e5 g4 Qh4")
    assert (status, error) == (2, "error: the game is over: 0-1 (checkmate)\n")


def test_help_puts_every_command_in_a_group(cli):
    from chesslogic.cli.main import cli as group

    shown = cli("--help").out
    assert "Play and playtest:\n  best " in shown
    assert sorted(re.findall(r"(?m)^  ([a-z]+)  ", shown)) == sorted(group.list_commands(None))
