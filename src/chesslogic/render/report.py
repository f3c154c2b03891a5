"""A playtest as one page that needs nothing else: the rules, each piece's diagram, and the findings."""

from collections import Counter

from markupsafe import Markup

from chesslogic.authoring.playtest.estimates import share
from chesslogic.authoring.playtest.findings import Findings
from chesslogic.compiler.piece_set import promotable
from chesslogic.explain.diagrams import Diagram, piece_diagrams
from chesslogic.language.ruleset import Piece
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError, series
from chesslogic.render import charts, rule_summary
from chesslogic.render import findings as words
from chesslogic.render.charts import Bar
from chesslogic.render.html import template
from chesslogic.render.svg import svg

_COLOURS = {"white": "#f4efe2", "draws": "#b5b5b5", "black": "#4a4a4a"}


def _promotions(findings: Findings, piece: Piece) -> str:
    kinds = promotable(piece, findings.engine.compiled.piece_set)
    nouns = [each.noun for kind, each in findings.ruleset.pieces.items() if kind in kinds]
    if not nouns or piece.kind in kinds:  # The rule works out the kind as play goes.
        return "It can promote." * bool(piece.promotions)
    return f"It can promote to {series(nouns, 'or')}."


def _piece(findings: Findings, piece: Piece) -> tuple[str, Markup | None, str]:
    """Its name, its diagram and what is said of it."""
    try:
        diagram = next(piece_diagrams(findings.context, piece.kind))._replace(caption=piece.name)
        picture = Markup(svg(findings.ruleset, diagram))
    except ChessLogicError:  # Its rules ask for more of a position than a diagram has.
        picture = None
    ways = ", ".join(dict.fromkeys(clause.label for clause in piece.clauses if clause.label))
    notes = [piece.details.get("about", ""), "It is royal." * piece.royal, _promotions(findings, piece)]
    notes.append(f"Its moves: {ways}." * ("," in ways))
    return piece.name, picture, " ".join(filter(None, notes))


def _choices(findings: Findings) -> list[tuple[int, float]]:
    """Both sides' plies are taken together, for as long as a tenth of the games last."""
    points = []
    for ply in range(0, len(findings.choices), 2):
        counts = sum(findings.choices[ply : ply + 2], Counter[int]())
        if 10 * findings.choices[ply].total() >= findings.games:
            points.append((ply, sum(number * times for number, times in counts.items()) / counts.total()))
    return points


def report_page(findings: Findings) -> str:
    ruleset, solver, first = findings.ruleset, findings.context.solver, findings.first
    results = [Bar(name, findings.share(each), _COLOURS[each]) for each, name in words.RESULT_NAMES.items()]
    ends = [Bar(reason, share(counts.total(), findings.games)) for reason, counts in findings.by_frequency()]
    values = [Bar(each.piece.name, each.value, mark=each.assumed) for each in findings.pieces if each.value]
    return template("report.html").render(
        findings=findings,
        words=words,
        start=Markup(svg(ruleset, Diagram(first, {}, f"{SIDE_NAMES[first.turn]} begins"))),
        foundations=rule_summary.foundations(ruleset),
        rules_of_play=rule_summary.rules_of_play(solver),
        endings=rule_summary.endings(solver),
        pieces=[_piece(findings, each.piece) for each in findings.pieces],
        results=charts.bars(results, ".0%"),
        ends=charts.bars(ends, ".0%"),
        lengths=charts.histogram(findings.lengths, "plies"),
        choices=charts.curve(_choices(findings), "plies played"),
        values=values and charts.bars(values, "g"),
        matings=[rule_summary.Item(each) for each in words.matings(findings)],
        unused=[rule_summary.Item(each.what, aside=each.span.citation) for each in findings.unused()],
    )
