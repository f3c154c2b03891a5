"""A problem's solution as problemists write it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from chesslogic.search.problems.solutions import Path, Play, Solution, after_retractions, paths

_INDENT = "    "
_UNSIGNED_GOALS = ("", "+", "ep", "00", "~", "{}")
_MATES = ("#", "##", "##!")
_IN_A_SUMMARY = {"fewer": "with too few solutions", "illegal": "with an illegal twin"}


Link = Callable[[str, Path], str]
"""What to write for a move, given its text and the play that ends with it."""


def solution_lines(solution: Solution, long: bool = False, link: Link | None = None) -> list[str]:
    """`long` spaces the moves and signs their goal as Popeye does."""
    writer, lines = _PlayWriter(solution, long, link), list[str]()
    if solution.deductions is not None:
        lines += ["Deductions:", *(_INDENT + line for line in solution.deductions), ""]
    if solution.set_play is not None:
        lines += ["Set play:", *(list(writer.set_play(solution.set_play)) or [f"{_INDENT}none"]), ""]
    if solution.tries is not None:
        tries = [line for play in solution.tries for line in writer.attempt(play)]
        lines += ["Tries:", *(tries or [f"{_INDENT}none"]), ""]
    is_after_key = solution.parsed_stipulation.is_after_key and not solution.whole_lines
    play = writer.after_key(solution.missing_key) if is_after_key else writer.play(solution.play)
    themes = [] if solution.themes is None else [f"Themes: {', '.join(solution.themes) or 'none'}"]
    return [*lines, *play, *themes, verdict_line(solution)]


def verdict_of(solution: Solution) -> str:
    """The solution's own verdict, but `fewer` where some intended solution is missing, or `illegal`."""
    if solution.objection:
        return "illegal"
    return "fewer" if solution.verdict == "sound" and solution.count < solution.intended else solution.verdict


def verdict_line(solution: Solution) -> str:
    line, accidents = _verdict_and_count(solution), "; and it ".join(solution.popeye_accidents)
    return f"{line.rstrip('.')}. Popeye may differ here: it {accidents}." if accidents else line


def _verdict_and_count(solution: Solution) -> str:
    verdict = verdict_of(solution)
    stipulation = solution.parsed_stipulation
    has_keys = not (solution.whole_lines or stipulation.is_after_key or stipulation.retractions)
    found = _counted(solution.count, "key" if has_keys else "solution")
    narrowed = " in the play that its options leave" * solution.is_narrowed
    if solution.objection:
        return f"{solution.stipulation}: {verdict} ({solution.objection})"
    if verdict == "incomplete":
        return f"{solution.stipulation}: incomplete. The search was cut short, with {found} found so far."
    if verdict == "unsolvable":
        return f"{solution.stipulation}: {verdict} (no solution{narrowed})"
    details = [found + narrowed if solution.complete else f"{found} at least"]
    if solution.complete and solution.count < solution.intended:
        details.append(f"fewer than the {solution.intended} intended")
    details += [f"with duals after {_counted(solution.duals, 'defence')}"] * bool(solution.duals)
    details += ["and it can be done in fewer moves"] * solution.short
    return f"{solution.stipulation}: {'too few' if verdict == 'fewer' else verdict} ({', '.join(details)})"


def summary_line(outcomes: Sequence[str], seconds: float) -> str:
    """For a file, from each problem's verdict."""
    counts = Counter(_IN_A_SUMMARY.get(each, each) for each in outcomes)
    found = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    return f"{_counted(len(outcomes), 'problem')} in {seconds:.1f} s" + f": {found}" * bool(found)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class _PlayWriter:
    """Each `path` ends with the move in question, and each `before` with the move that others answer."""

    def __init__(self, solution: Solution, long: bool, link: Link | None) -> None:
        self._stipulation, self._whole_lines = solution.parsed_stipulation, solution.whole_lines
        self._long, self._link = long, link or (lambda text, path: text)
        self._gap = "" if long else " "

    def play(self, plays: Sequence[Play]) -> Iterator[str]:
        for taken_back, play in after_retractions(plays):
            words = [
                f"{-1 - at // 2}.{self._gap}" * (at % 2 == 0) + self._link(each.text, taken_back[: at + 1])
                for at, each in enumerate(taken_back)
            ]
            path = (*taken_back, play)
            for line in self._lines(path, False) if self._whole_lines else self._attack(path, 1, 0, "!"):
                yield " ".join([*words, "&", line]) if words and not line.startswith(_INDENT) else line

    def after_key(self, key: Play) -> Iterator[str]:
        if key.threats:
            yield self._threats((key,), 1).strip()
        yield from self._after((key,), 1, 0)
        if refutations := self._refutations(key):
            yield refutations.strip()

    def _refutations(self, play: Play) -> str:
        moves = ", ".join(self._move((play, reply), "!") for reply in play.replies if reply.refutes)
        return f" but 1...{self._gap}{moves}" * bool(moves)

    def set_play(self, plays: Sequence[Play]) -> Iterator[str]:
        if self._whole_lines:
            return (_INDENT + line for play in plays for line in self._lines((play,), True))
        return self._defences((), plays, 1, 1)

    def attempt(self, play: Play) -> Iterator[str]:
        """A try with its refutation, and then its variations."""
        head = f"{_INDENT}1.{self._gap}{self._move((play,), '?')}{self._threats((play,), 1)}"
        yield head + self._refutations(play)
        yield from self._after((play,), 1, 1)

    def _move(self, path: Path, mark: str = "") -> str:
        text, goal = path[-1].text, path[-1].goal
        if self._long and goal not in _UNSIGNED_GOALS:
            text = f"{text.rstrip(' +#') if goal in _MATES else text} {goal}"
        return self._link(f"{text} {mark}" if self._long and mark else text + mark, path)

    def _moves(self, before: Path, plays: Sequence[Play]) -> str:
        return ", ".join(self._move((*before, play)) for play in plays)

    def _threats(self, path: Path, number: int) -> str:
        threats = self._moves(path, path[-1].threats)
        return f" threat: {number + 1}.{self._gap}{threats}" * bool(threats)

    def _attack(self, path: Path, number: int, depth: int, mark: str = "") -> Iterator[str]:
        play = path[-1]
        waits = " zugzwang" if play.replies and not play.threats and not play.san.endswith(("+", "#")) else ""
        yield f"{_INDENT * depth}{number}.{self._gap}{self._move(path, mark)}{self._threats(path, number)}{waits}"
        yield from self._after(path, number, depth)

    def _after(self, path: Path, number: int, depth: int) -> Iterator[str]:
        for threat in path[-1].threats[:1]:
            yield from self._defences((*path, threat), threat.replies, number + 1, depth + 2)
        met = [each for each in path[-1].replies if not each.refutes]
        yield from self._defences(path, met, number, depth + 1)

    def _defences(self, before: Path, plays: Sequence[Play], number: int, depth: int) -> Iterator[str]:
        """Defences that meet the same answer share a line."""
        alike: dict[tuple[Play, ...], list[Play]] = {}
        for play in plays:
            alike.setdefault(play.replies, []).append(play)
        for answers, defences in alike.items():
            line = f"{_INDENT * depth}{number}...{self._gap}{self._moves(before, defences)}"
            if not answers:
                yield line
                continue
            path = (*before, defences[0])
            head, *rest = self._attack((*path, answers[0]), number + 1, depth)
            duals = f" (or {self._moves(path, answers[1:])})" if answers[1:] else ""
            yield f"{line}  {head.strip()}{duals}"
            yield from rest

    def _lines(self, first: Path, is_set: bool) -> Iterator[str]:
        """One side's moves are numbered. So are introductory moves, apart."""
        *before, play = first
        introduced = bool(self._stipulation.introduction)
        numbered = play.side ^ (self._stipulation.numbers_from_second or introduced) ^ is_set
        for path in paths(play):
            words, number = [], 0
            for at, each in enumerate(path):
                if each.side == numbered:
                    number += 1
                    label = f"{number}.{self._gap}"
                elif introduced and not number:
                    label = f"{at + 1}.{self._gap}"
                else:
                    number, label = number or 1, f"1...{self._gap}" * (not number)
                words.append(label + self._move((*before, *path[: at + 1])))
            yield " ".join(words)


def solution_json(solution: Solution) -> dict[str, Any]:
    def tree(plays: Sequence[Play] | None) -> Any:
        return None if plays is None else list(map(node, plays))

    def node(play: Play) -> dict[str, Any]:
        move = {"uci": play.uci, "san": play.san, "text": play.text}
        sequels = {"threats": tree(play.threats), "replies": tree(play.replies)}
        rare = {"refutes": play.refutes, "before": play.before}
        return move | sequels | {name: value for name, value in rare.items() if value}

    return {
        "stipulation": solution.stipulation,
        "verdict": verdict_of(solution),
        "complete": solution.complete,
        "solutions": [" ".join(line) for line in solution.lines],
        "duals": solution.duals,
        "play": tree(solution.play),
        "set_play": tree(solution.set_play),
        "tries": tree(solution.tries),
        **({"threats": tree(solution.threats)} if solution.parsed_stipulation.is_after_key else {}),
        **({"deductions": solution.deductions} if solution.deductions is not None else {}),
        **({} if solution.themes is None else {"themes": solution.themes}),
        **({"narrowed": True} if solution.is_narrowed else {}),
        **({"popeye_accidents": solution.popeye_accidents} if solution.popeye_accidents else {}),
        **({"error": solution.objection} if solution.objection else {}),
    }
