"""What is found out about each save, as JSON: its rules, its lint findings and its tests' results."""

from functools import lru_cache

from chesslogic.api.authoring import RuleTest, lint, rule_tests
from chesslogic.api.board.description import described
from chesslogic.api.board.display import failure_shown
from chesslogic.api.board.mixes import Choice
from chesslogic.api.rule_set import load
from chesslogic.workbench.places import Json, place_of


def loaded(name: str) -> tuple[Choice, Json]:
    rules = load(name)
    return Choice(rules.recipe), described(rules)


def findings(name: str) -> Json:
    """With the texts that they point into, which after a broken save are not those of the rules in use."""
    found = lint(name)
    listed = [{"severity": f.severity, "message": f.message, "place": place_of(f.span)} for f in found]
    sources = {f.span.source.name.strip(): f.span.source.text for f in found if f.span}
    return {"findings": listed, "sources": sources}


@lru_cache(maxsize=1)
def _tests(name: str, save: int) -> list[RuleTest]:
    return rule_tests(name)


def tests_to_run(name: str, save: int) -> list[Json]:
    return [
        {"title": test.text.title, "place": place_of(test.text.span), "failure": None, "pending": "waiting"}
        for test in _tests(name, save)
    ]


def result_of(name: str, save: int, index: int) -> Json:
    test = _tests(name, save)[index]
    result = test.run()
    found = {"title": result.title, "failure": result.failure, "place": place_of(result.span)}
    return found | failure_shown(test, result)
