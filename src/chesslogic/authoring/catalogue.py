"""What is shipped, read from the rule files themselves."""

from chesslogic.language import library
from chesslogic.language.book import RuleBook
from chesslogic.language.checking import check, link
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.source import Span
from chesslogic.syntax import tree

Row = dict[str, str | None]


def _statements(name: str) -> list[tree.Statement]:
    return library.statements(library.read(library.require_shipped(name)))


def _about(name: str) -> str:
    settings = (s for s in _statements(name) if isinstance(s, tree.Setting) and s.name == "about")
    return next((setting.value.words[0][1:-1] for setting in settings), "")


def _defined_in(name: str) -> list[tree.PieceText]:
    return [s for s in _statements(name) if isinstance(s, tree.PieceText) and not s.extends]


def rule_sets() -> list[Row]:
    """Games first, then families of pieces."""
    return [
        {
            "name": name,
            "aliases": " ".join(a for a, to in library.aliases().items() if to == name),
            "about": _about(name),
        }
        for name in sorted(library.shipped_names(), key=lambda name: "/" in name)
    ]


def pieces(book: RuleBook) -> list[Row]:
    return [
        {
            "name": piece.name,
            "letter": piece.letter,
            "code": piece.details.get("code"),
            "about": piece.details.get("about"),
        }
        for piece in book.pieces.values()
    ]


def home_of(piece: str) -> str | None:
    """The shipped file that defines a piece: a family's if there is one, else a game's."""
    names = sorted(library.shipped_names(), key=lambda name: "/" not in name)
    homes = [name for name in names if any(p.name.text.lower() == piece.lower() for p in _defined_in(name))]
    return min(homes, key=lambda name: any(isinstance(s, tree.Use) for s in _statements(name)), default=None)


def source_of(book: RuleBook | None, name: str) -> str:
    """A piece's definition, after those that it rests on, so that the text stands by itself."""
    if book is None:
        home = home_of(name)
        if home is None:
            known = [piece.name.text for each in library.shipped_names() for piece in _defined_in(each)]
            raise RuleError(f"no shipped piece or rule set is named '{name}'{suggestion(name, known)}")
        book = check(link(home))
    piece, program = book.find(name, RuleError), book.program
    roots = [node for clause in piece.clauses for node in clause.nodes()]
    roots += [
        *(rule.condition for rule in piece.stands),
        *(promotion.kinds for promotion in piece.promotions),
    ]
    calls = {
        (node.value, node.span.source.name) for root in roots for node in root.walk() if node.op == "let"
    }
    names = program.names
    used = {
        id(names.find(key, file)) for called, file in calls for key in names.keys_in(file) if key[0] == called
    }
    spans = [d.span for d in names.definitions() if id(d) in used and d.span.source != program.tops[0].source]
    family = [piece.name]
    for member in family:
        family += [
            m.text for m in program.piece(member).moves if isinstance(m, tree.Word) and m.text not in family
        ]
    spans += [program.piece(member).span for member in reversed(family)]
    statements = (statement for file in program.files.values() for statement in file.statements)
    spans += [
        s.span for s in statements if isinstance(s, tree.PieceText) and s.extends and s.name.text in family
    ]
    return "\n\n".join([f"# From {piece.span.citation}", *map(_verbatim, spans)])


def _verbatim(span: Span) -> str:
    return span.source.text[span.start : span.end]


def markdown() -> str:
    lines = [
        "# Catalogue",
        "",
        "Generated from the rule files by `chesslogic list --markdown`.",
        "",
        "## Rule sets",
        "",
    ]
    games = [row for row in rule_sets() if "/" not in str(row["name"])]
    lines += _table(
        ["name", "also", "what it is"], [[f"`{row['name']}`", row["aliases"], row["about"]] for row in games]
    )
    for family in (name for name in library.shipped_names() if "/" in name and _defined_in(name)):
        details = (
            (piece.name.text, {key: word.text for key, word in piece.details})
            for piece in _defined_in(family)
        )
        rows = [[name, each.get("code"), each.get("about")] for name, each in details]
        lines += [
            "",
            f"## `{family}`",
            "",
            _about(family),
            "",
            *_table(["piece", "Popeye", "movement"], rows),
        ]
    return "\n".join(lines)


def _table(heads: list[str | None], rows: list[list[str | None]]) -> list[str]:
    rule: list[str | None] = ["---"] * len(heads)
    return ["| " + " | ".join(cell or "" for cell in row) + " |" for row in [heads, rule, *rows]]
