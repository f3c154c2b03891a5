"""Saying what keeps a piece in the game after `without` took it out, and how to be rid of it."""

from collections.abc import Iterator

from chesslogic.language.library import File
from chesslogic.language.names import heading_of
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import series
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.tree import encloses

_MOST_KEEPERS = 4


def leftovers(ruleset: CheckedRules, mentions: dict[str, list[Span]]) -> Iterator[tuple[str, Span]]:
    """A warning for each such piece. `mentions` has the places where rules name a piece as a value."""
    program = ruleset.program
    files = {file.source.name: file for file in program.files.values()}
    for name, word in program.taken_out.items():
        if name in program.in_play or name not in mentions:
            continue
        remover, own = files[word.span.source.name], program.piece(name).span
        places = [(files[span.source.name], span) for span in mentions[name] if not encloses(own, span)]
        if any(file is not remover and file.builds_on(remover) for file, _ in places):
            continue  # A later file knows of the `without`, and brings the piece back.
        keepers = list(dict(_keeper(file, span, name, remover) for file, span in places).items())
        what, cures = (list(each) for each in zip(*keepers[:_MOST_KEEPERS], strict=True))
        what += [f"{len(keepers) - _MOST_KEEPERS} more"] * (len(keepers) > _MOST_KEEPERS)
        letter = program.piece(name).letter
        if ruleset.start and letter and letter.text.upper() in ruleset.start.text.upper().partition(" ")[0]:
            cures.append("give a `start` that lacks it")
        advice = f"to be rid of it, {series(list(dict.fromkeys(cures)), 'and')}"
        yield f"{name} stays in the game, since it is named by {series(what, 'and')}; {advice}", word.span


def _keeper(file: File, span: Span, piece: str, remover: File) -> tuple[str, str]:
    """The statement that names a piece at this place, and what to do about it."""
    spanned = (s for s in file.statements if not isinstance(s, tree.Use | tree.Without))
    statement = next(s for s in spanned if encloses(s.span, span))
    edit = f"take it out of {span.citation}"
    match statement:
        case tree.Let(name=name, modifier=modifier):
            what, cure = name.text, edit if modifier == "private" else _redefinition(statement, piece)
        case tree.PieceText(name=name, moves=moves):
            clauses = (move for move in moves if isinstance(move, tree.ClauseText))
            label = next((clause.label for clause in clauses if encloses(clause.span, span)), None)
            what = f"the piece {name.text}"
            cure = f'add `without "{label}"`' if label else f"restate that part of {name.text}"
        case tree.RuleText(label=str(label)) | tree.ClauseText(label=str(label)):
            what, cure = f'the rule "{label}"', f'add `without "{label}"`'
        case tree.Setting(name=setting):
            what, cure = f"`{setting}`", f"restate `{setting}`"
        case _:
            what, cure = "a rule", "restate that rule"
    return f"{what} ({span.citation})", edit if file is remover else cure


def _redefinition(let: tree.Let, piece: str) -> str:
    head = f"redefine {'zone' if let.is_zone else 'let'} {heading_of(let)}"
    if let.body.form == "list" and let.body.args[0].form == "items":
        items = [item.span.text for item in let.body.args[0].args]
        if piece in items:
            return f"write `{head} = [{', '.join(item for item in items if item != piece)}]`"
    return f"write a `{head}` that doesn't name it"
