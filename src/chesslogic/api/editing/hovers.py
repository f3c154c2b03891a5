"""What to say of the word under the cursor."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chesslogic.api.editing.drafts import Draft
from chesslogic.api.editing.references import References, Target
from chesslogic.model.source import Span
from chesslogic.syntax.scanner import Lexeme
from chesslogic.system.files import table_rows

_MOST_LINES = 24


class Block(NamedTuple):
    """Markdown of our own; or, with a language, text to show as it is. All that comes from a file is the latter."""

    text: str
    language: str | None = None


Blocks = tuple[Block, ...]


def written(blocks: Blocks, markdown: bool) -> str:
    return "\n\n".join(_fenced(each) if markdown and each.language else each.text for each in blocks)


def _fenced(block: Block) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
    return f"{fence}{block.language}\n{block.text}\n{fence}"


@cache
def meanings(table: str) -> dict[str, Blocks]:
    """How each word of a table is written, and what it means. A row may serve several words, parted by commas."""
    rows = table_rows(Path(__file__).parent / "words" / f"{table}.tsv")
    entries = ((word, form, text) for words, form, text in rows for word in words.split(","))
    return {word: (Block(form or word, "chesslogic"), Block(text)) for word, form, text in entries}


def of_keyword(keyword: str, after: tuple[str, ...] | None) -> Blocks:
    in_test = after is not None and after[:1] == ("_TEST",)
    return meanings("steps" if in_test else "keywords").get(" ".join(keyword.split()), ())


def quoted(span: Span) -> str:
    """A definition as it is written, with its `private` or `redefine` and the comment above it."""
    *above, before = span.source.text[: span.start].rsplit("\n", _MOST_LINES // 2)
    lines = span.written.split("\n")
    if before.strip() in ("", "private", "redefine"):
        lines[0] = before + lines[0]
        while above and "\n" not in above[-1] and above[-1].lstrip().startswith("#"):
            lines.insert(0, above.pop())
    return "\n".join(lines[:_MOST_LINES] + ["# ..."] * (len(lines) > _MOST_LINES))


def of_target(draft: Draft, target: Target) -> Blocks:
    place = f"# {draft.shortened(target.name.citation)}"
    return (Block(f"{place}\n{quoted(target.whole)}".rstrip(), "chesslogic"),)


class Hover(NamedTuple):
    lexeme: Lexeme
    blocks: Blocks
    piece: str | None = None
    """The piece whose diagram goes before them."""


def hover(draft: Draft, offset: int) -> Hover | None:
    names = References(draft)
    if (index := names.index_at(offset)) is None:
        return None
    lexeme, target = names.lexemes[index], names.target(index)
    if target:
        return Hover(lexeme, of_target(draft, target), target.piece)
    built_in = meanings("builtins").get(lexeme.text) if lexeme.terminal == "NAME" else None
    blocks = of_keyword(lexeme.text, lexeme.after) if lexeme.is_keyword else built_in
    return Hover(lexeme, blocks) if blocks else None
