"""Which themes a problem's solutions show. A theme is a query, asked at the end of a line of play."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from chesslogic.formats.context import Context
from chesslogic.language import library
from chesslogic.language.core import BOOL
from chesslogic.model.errors import IllegalMoveError
from chesslogic.model.setup import Setup
from chesslogic.queries.questions import Question
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.search.problems.solutions import Play, Solution
from chesslogic.search.problems.worlds import SolvingWorld
from chesslogic.syntax import tree


@lru_cache(maxsize=16)
def known_themes(context: Context) -> dict[str, Question]:
    """The public conditions of themes.rules, and of each file that uses it."""
    shipped = library.require_shipped(library.THEMES)
    own = (
        file
        for file in context.ruleset.program.files.values()
        if any(used.location == shipped for _, used in file.uses)
    )
    statements = (
        *library.shipped_statements(library.THEMES),
        *(each for file in own for each in file.statements),
    )
    lets = (
        each for each in statements if isinstance(each, tree.Let) and not (each.parameters or each.modifier)
    )
    questions = {let.name.text: Question(context, let.name.text) for let in lets}
    return {name: question for name, question in questions.items() if question.query.node.type == BOOL}


class Lines:
    """The lines that are written out in the solution of a position, threats included."""

    def __init__(self, context: Context, start: Setup, solution: Solution) -> None:
        self._context, self._engine = context, context.engine(start)
        self._tags = {
            "stipulation": solution.stipulation,
            "solution": "line" if solution.whole_lines else "key",
        }
        self._tags |= {"solution": "defence"} if solution.parsed_stipulation.is_after_key else {}
        root, plays = Ply(self._engine.state(start)), [*solution.threats, *solution.play]
        ends = [
            list(self._ends(root, [play])) for play in plays * (not solution.parsed_stipulation.retractions)
        ]
        self._solutions = [[end] for each in ends for end in each] if solution.whole_lines else ends

    def _ends(self, ply: Ply, plays: Iterable[Play]) -> Iterator[SolvingWorld]:
        context, engine = self._context, self._engine
        for play in plays:
            is_passed = ply.state[engine.turn_at] != play.side
            end = Ply(engine.states.passed(ply.state), None, ply) if is_passed else ply
            with suppress(IllegalMoveError):  # Some goals are reached by a move that play forbids.
                for word in play.uci.split():
                    move, state = context.notation(engine).play(end.state, word)
                    end = Ply(state, move, end)
                yield from self._ends(end, [*play.threats, *play.replies])
                if not (play.threats or play.replies):
                    world = SolvingWorld(context, engine, end, GameHistory(engine))
                    world.tags = self._tags
                    yield world

    def showing(self, theme: Question) -> Iterator[bool]:
        """For each solution, whether one of its lines shows the theme."""
        node = theme.query.as_condition()
        return (any(theme.evaluator.value(node, world) for world in lines) for lines in self._solutions)

    def themes(self) -> list[str]:
        """Those that some line shows."""
        return [name for name, theme in known_themes(self._context).items() if any(self.showing(theme))]
