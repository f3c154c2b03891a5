"""`moves`, `why` and `perft`."""

import click

from chesslogic.cli import common
from chesslogic.model import limits


@click.command("moves")
@click.argument("position", required=False)
@click.option("--uci", is_flag=True, help="Write coordinates, not algebraic notation.")
@click.option("--from", "origin", metavar="SQ", help="Only the moves from this square.")
@common.rules_option
@common.after_option
@common.json_option
def moves_command(
    position: str | None, uci: bool, origin: str | None, rules: str, after: str, as_json: bool
) -> None:
    """List the legal moves."""
    game = common.game_from(common.load_rules(rules), position, after)
    board, moves = game.position, sorted(game.position.legal_moves(), key=str)
    if origin:
        squares = board.rules._context.book.board
        origin = squares.names[squares.square(origin)]
        moves = [move for move in moves if move.origin == origin]
        if (board.piece_at(origin) or [None])[0] not in (board.turn, "neutral"):
            common.warn(f"the side to move has no piece on {origin}")
    outcome = game.outcome(claim=True)
    claimed = outcome is not None and outcome != game.outcome()
    if as_json:
        ending = outcome and {"result": outcome.result, "reason": outcome.reason, "claim": claimed}
        listed = [{"uci": move.uci(), "san": board.san(move)} for move in moves]
        common.answer(True, {"fen": board.fen(), "moves": listed, "outcome": ending}, [])
        return
    common.say(move.uci() if uci else board.san(move) for move in moves)
    if outcome:
        common.note(f"{'a player may claim' if claimed else 'the game is over'}: {outcome}")


@click.command("why")
@click.argument("position")
@click.argument("move")
@common.rules_option
@common.after_option
@common.json_option
def why_command(position: str, move: str, rules: str, after: str, as_json: bool) -> None:
    """Say why a move is legal or not, citing the rule."""
    explanation = common.game_from(common.load_rules(rules), position, after).position.why(move)
    reasons = [reason.as_json() for reason in explanation.reasons]
    common.answer(
        as_json, {"legal": explanation.holds, "answer": explanation.summary, "why": reasons}, [explanation]
    )


@click.command("perft")
@click.argument("position", required=False)
@click.option("--depth", type=click.IntRange(0, limits.DEPTH), required=True, help="How many plies.")
@click.option("--divide", "each", is_flag=True, help="List the count under each move.")
@common.native_option
@common.jobs_option
@common.rules_option
@common.after_option
@common.json_option
def perft_command(
    position: str | None,
    depth: int,
    each: bool,
    native: bool | None,
    jobs: int,
    rules: str,
    after: str,
    as_json: bool,
) -> None:
    """Count the lines of play to a depth."""
    from chesslogic.cli.progress import progress
    from chesslogic.play.perft import divide

    board, counts = common.game_from(common.load_rules(rules), position, after).position, {}
    with progress("perft", len(board.legal_moves())) as report:
        for move, count in divide(*board._playable(), depth, native, jobs) if depth else ():
            counts[move.uci()] = count
            report(len(counts))
    counts, total = dict(sorted(counts.items())), sum(counts.values()) if depth else 1
    data = {"depth": depth, "nodes": total} | ({"divide": counts} if each else {})
    common.answer(as_json, data, [*(f"{move}: {count}" for move, count in counts.items() if each), total])
