"""A playtest's findings in words and tables."""

from chesslogic.authoring.playtest.estimates import Estimate
from chesslogic.authoring.playtest.findings import RESULTS, Findings
from chesslogic.authoring.playtest.mating import Mating
from chesslogic.language.ruleset import CheckedRules
from chesslogic.render import endgames
from chesslogic.render.columns import aligned

RESULT_NAMES = dict(zip(RESULTS, ("White wins", "Draws", "Black wins"), strict=True))
MATING_HEADING = "With its king and the move, against a lone king"
_MOST = 0.5
Table = list[list[str]]


def percent(estimate: Estimate) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"


def conditions(findings: Findings) -> str:
    budget, games = findings.plan.budget, findings.games
    limits = {"{:,} nodes": budget.nodes, "depth {}": budget.depth, "{:g} s": budget.seconds}
    effort = " and ".join(form.format(limit) for form, limit in limits.items() if limit)
    alike = f" ({findings.distinct_games} different)" * (findings.distinct_games < games)
    return f"{games:,} game{'s' * (games != 1)}{alike} at {effort} a move, with seed {findings.plan.seed}"


def balance(findings: Findings) -> str:
    score = findings.white_score()
    if score.low <= 0.5 <= score.high:
        return f"White scores {percent(score)}, which shows no clear advantage for either side."
    return f"White scores {percent(score)}, so {'White' if score.low > 0.5 else 'Black'} has the advantage."


def length(findings: Findings) -> str:
    spread = findings.length()
    return (
        "A game lasts {median} {unit}. Half last from {lower_quartile} to {upper_quartile}; "
        "the shortest took {least} and the longest {most}."
    ).format(**spread, unit="ply" if spread["median"] == 1 else "plies")


def choices(findings: Findings) -> str:
    spread = findings.branching()
    return f"There are {spread['mean']:g} moves to choose from on average, and at most {spread['most']}."


def results_table(findings: Findings) -> Table:
    rows = [[name, str(findings.results[r]), percent(findings.share(r))] for r, name in RESULT_NAMES.items()]
    return [["Result", "games", "share"], *rows]


def endings_table(findings: Findings) -> Table:
    rows = [
        [reason, f"{counts.total() / findings.games:.0%}", *(str(counts[result]) for result in RESULTS)]
        for reason, counts in findings.by_frequency()
    ]
    return [["Ending", "share", "White", "drawn", "Black"], *rows]


def pieces_table(findings: Findings) -> Table:
    total = max(1, findings.usage.moves.total())
    rows = []
    for piece, moves, captures, assumed, value, _ in findings.pieces:
        guess = "" if assumed is None else f"{assumed:.1f}"
        found = "{:.1f} ({:.1f} to {:.1f})".format(*value) if value else "" if piece.royal else "unknown"
        rows.append([piece.name, f"{moves / total:.0%}", f"{captures / findings.games:.1f}", guess, found])
    return [["Piece", "moves", "captures a game", "assumed value", "value from results"], *rows]


def _mating(ruleset: CheckedRules, mating: Mating) -> str:
    if mating.share is None:
        return f"is not worked out: {mating.reason}"
    if mating.plies == 0:
        return "has won already" if mating.share > _MOST else "can't force mate"
    if mating.plies is None:
        return "can't force mate"
    goal, within = "mate" if mating.is_mate else "a win", f"within {endgames.length(ruleset, mating.plies)}"
    if mating.share == 1:
        return f"can force {goal}, {within}"
    if mating.share > _MOST:
        return f"can force {goal} from {endgames.share(mating.share)} of positions, {within}"
    return f"can't force {goal}, except from {endgames.share(mating.share)} of positions, {within}"


def matings(findings: Findings) -> list[str]:
    ruleset, found = findings.ruleset, findings.matings
    return [f"{ruleset.pieces[kind].name} {_mating(ruleset, each)}" for kind, each in found.items()]


def summary(findings: Findings) -> list[str]:
    mates = [f"  {each}" for each in matings(findings)]
    unused = [f"  {each.what} ({each.span.citation})" for each in findings.unused()]
    return [
        f"{findings.ruleset.name}: {conditions(findings)}. Ranges are 95% confidence intervals.",
        "",
        *aligned(results_table(findings)[1:]),
        "",
        balance(findings),
        length(findings),
        choices(findings),
        "",
        *aligned(endings_table(findings)),
        "",
        *aligned(pieces_table(findings)),
        "",
        *([f"{MATING_HEADING}:", *mates, ""] if mates else []),
        *(["Never came into play:", *unused] if unused else ["Every piece and rule came into play."]),
    ]
