"""Popeye's stipulations, to facts."""

import re
from typing import NamedTuple

from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.source import Source, Span
from chesslogic.syntax import structured
from chesslogic.syntax.parser import Parsed, branches, parse, span_of, tokens
from chesslogic.syntax.structured import Branch, Expression, Goal, Logic

DIAGRAM, A_TO_B = "dia", "a=>b"
STRUCTURED = "structured"
KINDS = {
    "": "direct",
    "h": "help",
    "s": "self",
    "r": "reflex",
    "semi-r": "semi-reflex",
    "hs": "helpself",
    "hr": "helpreflex",
}
_MECHANICS = {
    **dict.fromkeys(("##", "##!", "!#"), "mechanics/self_check"),
    **dict.fromkeys(("ct", "ctr", "<>", "<>r", "k"), "mechanics/journeys"),
}
_LETTERS = {kind: letters for letters, kind in KINDS.items()}
_BEGINS_WITH_A_SIDE = re.compile(r"\s*(white|black)\b", re.IGNORECASE)
LONGEST_STRUCTURE = 300


class Options(NamedTuple):
    """Those of Popeye's options that change what solves a stipulation."""

    is_after_key: bool = False
    quodlibet: bool = False
    goal_is_end: bool = False
    threat: int | None = None
    """The most moves that a threat may take."""
    flights: int | None = None
    """The most that the defender may have."""
    nontrivial: tuple[int, int] | None = None
    """How many more defences than one may last, in all; and the moves within which a trivial one is met."""


class Structure(NamedTuple):
    """A stipulation that was written in the structured form."""

    text: str
    side: int
    """The side that makes the first ply."""
    is_inverted: bool
    """Whether that is not the side that it names."""
    expression: Expression


class Stipulation(NamedTuple):
    kind: str
    """One of the values of KINDS, or STRUCTURED."""
    goal: str
    """The name of a `Goal`; in the structured form, of the chief one."""
    plies: int
    """All those of a full line but parries, the introduction's included; in the structured form, the first branch's."""
    series: bool = False
    introduction: int = 0
    exact: bool = False
    argument: str = ""
    """The goal's square, or the text of a query."""
    parry: str = ""
    """`p` or `ph`, as written before `ser-`."""
    reciprocal: Goal | None = None
    """The goal that the helping side must be able to reach in place of its last move."""
    structure: Structure | None = None
    options: Options = Options()
    retractions: int = 0
    """The single moves that are taken back first. They are not among the `plies`."""

    @property
    def is_proof_game(self) -> bool:
        """Whether it asks for help play that ends in a given position, and for nothing else."""
        extras = (self.series, self.structure, self.introduction, self.reciprocal, self.retractions)
        return self.has_target and self.kind == "help" and not any(extras)

    @property
    def goals(self) -> list[Goal]:
        if self.structure:
            return list(structured.goals_in(self.structure.expression))
        return [Goal(self.goal, self.argument), *filter(None, [self.reciprocal])]

    @property
    def mechanics(self) -> list[str]:
        """The rule files that its goals need."""
        return [_MECHANICS[goal.name] for goal in self.goals if goal.name in _MECHANICS]

    @property
    def mate(self) -> bool:
        return self.goal == "#"

    @property
    def has_target(self) -> bool:
        return self.goal in (DIAGRAM, A_TO_B)

    @property
    def is_helped(self) -> bool:
        return self.kind.startswith("help")

    @property
    def lists_lines(self) -> bool:
        """Whether a solution is a whole line, rather than a key."""
        if self.structure:
            return structured.has_lines(self.structure.expression)
        return self.series or self.is_helped

    @property
    def is_after_key(self) -> bool:
        """Whether play begins with a defence."""
        return self.lacks_key or self._opens_with(structured.DEFENCE)

    @property
    def lacks_key(self) -> bool:
        """Whether the option PostKeyPlay takes its first ply away."""
        has_key = not self.structure or isinstance(self.structure.expression, Branch)
        has_key &= not self.lists_lines and not self._opens_with(structured.DEFENCE)
        return self.options.is_after_key and has_key

    def _opens_with(self, *plays: str) -> bool:
        first = self.structure and structured.opening(self.structure.expression)
        return isinstance(first, Branch) and first.play in plays

    @property
    def is_forced(self) -> bool:
        """Whether the side that reaches the goal is made to."""
        return self.kind not in ("direct", "help")

    @property
    def coda(self) -> int:
        """The plies that follow a series."""
        return {"direct": 0, "helpself": 2, "helpreflex": 2}.get(self.kind, 1)

    @property
    def moves(self) -> int:
        """Those of a series."""
        return self.plies - self.introduction - self.coda

    @property
    def numbers_from_second(self) -> bool:
        if self.structure:
            return self.structure.is_inverted
        return self.is_helped and not (self.series or self.has_target) and self.plies % 2 == 1

    @property
    def turn(self) -> int:
        """The side to move in the diagram."""
        return self.first_side ^ self.retractions % 2

    @property
    def first_side(self) -> int:
        """0 if White makes the first ply, and 1 if Black does."""
        if self.structure:
            return self.structure.side ^ self.lacks_key
        if self.series:
            return int(self.is_helped and self.goal != DIAGRAM) ^ bool(self.introduction)
        return int(self.kind == "help" and self.goal != DIAGRAM) ^ self.numbers_from_second ^ self.lacks_key

    @property
    def ending_side(self) -> int:
        """0 if the side that makes the first ply also makes the last, and else 1."""
        if self.structure:
            aims = structured.aims(self.structure.expression)
            return next((side for goal, side in aims if goal.name == self.goal), 1) ^ 1 ^ self.lacks_key
        return (bool(self.introduction) + self.coda if self.series else self.plies + 1) % 2 ^ self.lacks_key

    @property
    def defending_side(self) -> int:
        """0 if the side to move in the diagram is the one that a condition of no colour binds, and else 1."""
        if self._opens_with(structured.HELP):
            return self.plies % 2
        if self.structure:
            return int(not self.is_after_key)
        side = int(not self.introduction) if self.series else self.ending_side ^ (not self.is_forced)
        return side ^ self.retractions % 2

    def without_first_ply(self) -> "Stipulation":
        """Help play in whole moves, with the other side to begin. Anything else stays as it is, as in Popeye."""
        is_whole = self.is_helped and not (self.series or self.has_target or self.plies % 2)
        return self._replace(plies=self.plies - is_whole)

    def __str__(self) -> str:
        if self.structure:
            return self.structure.text
        moves = self.moves if self.series else self.plies / 2 if self.is_helped else (self.plies + 1) // 2
        play = "" if self.has_target and not self.series else _LETTERS[self.kind]
        goal = Goal(self.goal, self.argument)
        if self.reciprocal:
            play = "reci-h" + f"({self.reciprocal})" * (self.reciprocal != goal)
        before = "".join(f"{count}->" for count in (-self.retractions, self.introduction) if count)
        before += "exact-" * self.exact
        space = " " * (self.goal != structured.QUERY and len(self.argument) > 2)
        return f"{before}{f'{self.parry}ser-' * self.series}{play}{goal}{space}{moves:g}"


def parse_stipulation(text: str) -> Stipulation:
    """The structured form is told by its first word, a side."""
    whole = Source("stipulation", text).whole
    if _BEGINS_WITH_A_SIDE.match(text):
        return _structured(whole)
    try:
        parsed = parse("problem", "stipulation", whole, ChessLogicError)
    except ChessLogicError:
        raise ChessLogicError(
            f"'{text[:40]}' is no stipulation that can be solved; write one like #2, h=3, s#2, r+2, hs#3, "
            "ser-h#5, exact-#3, -1->#1 or dia4.5, with a goal such as # = == + x zSQUARE ep 00 ~ dia a=>b {QUERY}"
        ) from None
    said = {each.type: each.lower() for each in tokens(parsed)}
    kind, goal = "help" if "RECIPROCAL" in said else KINDS[said.get("PLAY", "")], _goal(parsed)
    moves, series = float(said["LENGTH"]), "SERIES" in said
    parry = said.get("SERIES", "").removesuffix("ser-")
    introduction = int(said.get("INTRODUCTION", "0->")[:-2])
    retractions = -int(said.get("RETRACTIONS", "0->")[:-2])
    has_target = goal.name in (DIAGRAM, A_TO_B)
    if has_target and kind == "direct" and not series:
        kind = "help"
    other = next(map(_goal, branches(parsed)), goal) if "RECIPROCAL" in said else None
    stipulation = Stipulation(
        kind, goal.name, 0, series, introduction, "EXACT" in said, goal.argument, parry, other
    )
    plies = introduction + int(moves) + stipulation.coda if series else int(2 * moves) - (kind == "direct")
    most = limits.SERIES if series and not parry else limits.MOVES
    objections = {
        "only help play and proof games have half moves": moves % 1 and (series or not stipulation.is_helped),
        f"a stipulation has 1 to {most} moves": not (moves and moves + introduction <= most),
        f"a retractor takes back 1 to {limits.DEPTH} moves, and has no position to reach": "RETRACTIONS"
        in said
        and (has_target or not 1 <= retractions <= limits.DEPTH),
        "only series play has introductory moves": introduction and not series,
        f"nobody resists the goal {goal}: write {goal}4, ser-{goal}4 or ser-h{goal}4": has_target
        and kind not in ("direct", "help"),
        "reciprocal play has at least one whole move, and no parries or position to reach": other
        and (moves < 1 or parry or {goal.name, other.name} & {DIAGRAM, A_TO_B}),
        "only the goals # and = may follow !": any(
            each.name.startswith("!") and each.name not in ("!#", "!=") for each in stipulation.goals
        ),
    }
    for objection, applies in objections.items():
        if applies:
            raise ChessLogicError(objection, span_of(parsed, whole))
    return stipulation._replace(plies=plies, retractions=retractions)


def _goal(tree: Parsed) -> Goal:
    return structured.goal_of("".join(each for each in tokens(tree) if each.type in ("OWN", "GOAL")))


def _structured(whole: Span) -> Stipulation:
    text = " ".join(whole.text.split())
    if len(text) > LONGEST_STRUCTURE:
        raise ChessLogicError(f"a structured stipulation has at most {LONGEST_STRUCTURE} characters")
    parsed = parse("problem", "structured", whole, ChessLogicError)
    expression, is_inverted = structured.expression_of(*branches(parsed)), False
    while isinstance(expression, Logic) and expression.operator == structured.INVERTED:
        (expression,), is_inverted = expression.operands, not is_inverted
    goals = list(structured.goals_in(expression))
    targets = {goal for goal in goals if goal.name in (DIAGRAM, A_TO_B)}
    if not goals or len(targets) > 1:
        raise ChessLogicError("a stipulation needs a goal, and can't have both dia and a=>b", whole)
    # One that is only denied, as in [!#], is no chief goal.
    chief, *_ = (*targets, *(goal for goal, _ in structured.aims(expression)), Goal("~"))
    first, side = structured.opening(expression), (tokens(parsed)[0].lower() == "black") ^ is_inverted
    plies = first.most if isinstance(first, Branch) else 0
    structure = Structure(text, side, is_inverted, expression)
    return Stipulation(STRUCTURED, chief.name, plies, argument=chief.argument, structure=structure)
