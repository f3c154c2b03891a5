"""Seeded random games, played here and in pyffish, and compared on moves, FENs and results."""

import random
from dataclasses import dataclass

from support import ucis

DRAW = "1/2-1/2"
BY_MATERIAL = "insufficient material"


@dataclass(frozen=True)
class Allowed:
    """The differences from pyffish that a game is documented to have."""

    material: bool = False
    """Draws by material are not compared."""
    fields: int | None = None
    """Only so many fields of a FEN are compared."""
    rights: bool = False
    """pyffish may claim a repetition of positions whose FENs differ in their rights."""


def result_of(value, white_to_move):
    """pyffish scores for the side to move."""
    return DRAW if value == 0 else "1-0" if (value > 0) == white_to_move else "0-1"


class Peer:
    """A game in pyffish. A configured game must have been loaded with `pyffish.load_variant_config`."""

    def __init__(self, name, fen=None, shuffled=False):
        import pyffish

        self.pyffish, self.name, self.shuffled = pyffish, name, shuffled
        self.start, self.played = fen or pyffish.start_fen(name), []

    def ask(self, function, *more):
        return getattr(self.pyffish, function)(self.name, self.start, [*self.played, *more], self.shuffled)

    def result(self, has_moves, white_to_move):
        if not has_moves:
            return result_of(self.ask("game_result"), white_to_move)
        over, value = self.ask("is_optional_game_end")
        return result_of(value, white_to_move) if over else None

    def repeats_only_without_rights(self):
        """Whether its own FENs have this position three times, but not with the same rights."""
        lines = (self.played[:plies] for plies in range(len(self.played) + 1))
        *earlier, now = (self.pyffish.get_fen(self.name, self.start, line).split() for line in lines)
        rights = [fen[2] for fen in earlier if fen[:2] == now[:2]]
        return rights.count(now[2]) < 2 <= len(rights)

    def loses_by_mating(self, move):
        """It lists a mating pawn drop, and scores it as a loss. We ban it."""
        return "@" in move and not self.ask("legal_moves", move) and self.ask("game_result", move) > 0


def _difference(game, peer, allowed):
    position = game.position
    fen, theirs = position.fen(shredder=peer.shuffled).split(), peer.ask("get_fen").split()
    if fen[3] == "-" and theirs[3][0].isalpha():  # We name an en passant square only if the capture is legal.
        theirs[3] = "-"
    elif theirs[3].replace(fen[3], "") in [move.target for move in game.moves[-1:]]:
        # Nor do we name the square of a piece that has passed it, if no capture needs that.
        theirs[3] = fen[3]
    if fen[: allowed.fields] != theirs[: allowed.fields]:
        return f"the FEN is {' '.join(fen)}, against {' '.join(theirs)}"

    moves, listed = ucis(position.legal_moves()), peer.ask("legal_moves")
    extra = [move for move in moves if move not in listed or moves.count(move) > listed.count(move)]
    missing = [move for move in sorted(set(listed) - set(moves)) if not peer.loses_by_mating(move)]
    if extra or missing:
        return f"only we have {extra[:12]}, and only pyffish {missing[:12]}"
    if listed and not moves:
        return None

    outcome = game.outcome(claim=True)
    ours, result = outcome and outcome.result, peer.result(bool(listed), fen[1] == "w")
    if outcome and outcome.reason == BY_MATERIAL:
        agreed = allowed.material or ours == result or all(peer.ask("has_insufficient_material"))
    elif moves and not (ours or result or allowed.material):
        agreed, result = not all(peer.ask("has_insufficient_material")), f"a draw by {BY_MATERIAL}"
    elif allowed.rights and (ours, result) == (None, DRAW):
        agreed = peer.repeats_only_without_rights()
    else:
        agreed = ours == result
    return None if agreed else f"the result is {outcome}, against {result}"


def _choice(game, chance, style):
    """Plain chance seldom ends a game, so one style likes captures and another likes to move back."""
    moves = sorted(game.position.legal_moves(), key=str)
    liked = []
    if style == 1:
        liked = [move for move in moves if move.origin != move.target and game.position.piece_at(move.target)]
    elif style == 2 and len(played := game.moves) > 12:
        back = played[-2].target, played[-2].origin
        liked = [move for move in moves if (move.origin, move.target) == back]
    return chance.choice(liked if liked and chance.random() < 0.8 else moves) if moves else None


def first_difference(rules, name, seed, plies=120, *, fen=None, shuffled=False, allowed=Allowed()):
    """Where a `RuleSet` first parts from pyffish's game `name`, in words, or None.

    Seeds take turns at three styles of play. `shuffled` is Chess960's way of writing castling.
    """
    chance, peer = random.Random(seed), Peer(name, fen, shuffled)
    game = rules.game(fen) if fen else rules.game()
    for _ in range(plies):
        if found := _difference(game, peer, allowed):
            return f"{found}\n  at {game.position.fen()}\n  after {' '.join(peer.played)}"
        move = _choice(game, chance, seed % 3)
        if move is None or game.outcome(claim=True):
            break
        peer.played.append(move.uci())
        game.play(move.uci())
    return None
