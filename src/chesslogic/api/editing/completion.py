"""What may be typed at the cursor: the grammar says which sort of word, and the draft which words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chesslogic.api.editing.drafts import Draft
from chesslogic.api.editing.hovers import Blocks, meanings, of_keyword, of_target
from chesslogic.api.editing.outline import Kind
from chesslogic.api.editing.references import References, refers_to_label, target_of
from chesslogic.language import builtins, library, vocabulary
from chesslogic.language.core import MOVE, PAIR
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.syntax import tree
from chesslogic.syntax.scanner import COMMENT, STRINGS, expected, keywords, scan

_MOST_WORDS_IN_KEYWORD = 3
_GIVEN = ("unmoved", "promoted", *BUILT_IN_ATTRIBUTES)


class Offer(NamedTuple):
    text: str
    kind: Kind
    blocks: Blocks = ()


def completions(draft: Draft, offset: int) -> list[tuple[int, Offer]]:
    """Each offer, with the offset from which it replaces what has been typed."""
    names, before = References(draft), draft.source.text[:offset]
    line = before.rpartition("\n")[2]
    last = next((each for each in reversed(scan(before)) if each.end == offset), None)
    if last and last.terminal == COMMENT:
        return []
    opened = line.count('"') % 2 == 1
    if opened or before.count('"""') % 2 or (last and last.terminal in STRINGS):
        start = before.rfind('"')
        return [(start + 1, offer) for offer in _quoted(names, start)] if opened else []
    starts = [offset - len(line) + word.start() for word in re.finditer(r"\w+", line)]
    start = starts.pop() if re.search(r"\w\Z", line) else offset
    # A keyword may have several words, and a shipped name a slash or a hyphen.
    found = list(_keywords_begun(before, starts[1 - _MOST_WORDS_IN_KEYWORD :]))
    if found and not _follows_keyword(before[:start]):
        return found
    path = offset - len(re.split(r"[^\w/-]", line)[-1])
    if path < start and "WORD" in expected(before[:path]).terminals:
        start = path
    following = expected(before[:start])
    offers = [_keyword(word, following.terminals.values()) for word in following.keywords]
    if "WORD" in following.terminals:
        pieces = _defined(draft, names.offered_at(offset, parameters=False))
        offers += pieces or [Offer(name, Kind.SHIPPED_FILE) for name in library.shipped_names()]
    if "NAME" in following.terminals:
        offers += _names(names, start, following.terminals["NAME"])
    return found + [(start, offer) for offer in {offer.text: offer for offer in offers}.values()]


def _keyword(word: str, afters: Iterable[tuple[str, ...]]) -> Offer:
    return Offer(word, Kind.KEYWORD, of_keyword(word, max(afters, key=len)))


def _follows_keyword(text: str) -> bool:
    """Whether it ends in a whole keyword, as `forbid` is and `reset` is not."""
    last = scan(text)[-1]
    return last.is_keyword and last.after is not None


def _keywords_begun(before: str, starts: list[int]) -> Iterator[tuple[int, Offer]]:
    for start in starts:
        begun = [word for words in keywords().values() for word in words if word.startswith(before[start:])]
        allowed = expected(before[:start]).keywords if begun else []
        yield from ((start, _keyword(word, [()])) for word in begun if word in allowed)


def _quoted(names: References, quote: int) -> list[Offer]:
    """The files beside this one after `use`, and labels where they name a rule."""
    after = expected(names.source.text[:quote]).terminals.get("STRING", ())
    if after[:1] == ("_USE",) and after[-1] != "WORD":
        return [Offer(name, Kind.FILE) for name in _files(names.draft, names.source.text[quote + 1 :])]
    labels = names.labels() if refers_to_label(after) else {}
    return [Offer(label, Kind.RULE, of_target(names.draft, at)) for label, at in labels.items()]


def _files(draft: Draft, typed: str) -> list[str]:
    folder, own = "".join(re.split('["\n]', typed)[0].rpartition("/")[:2]), Path(draft.path)
    with suppress(OSError, ValueError):
        paths = [path for path in sorted((own.parent / folder).iterdir()) if path != own]
        inside = [f"{path.name}/" for path in paths if path.is_dir() and not path.name.startswith(".")]
        return [folder + name for name in [path.name for path in paths if path.suffix == ".rules"] + inside]
    return []


def _names(names: References, start: int, after: tuple[str, ...]) -> list[Offer]:
    draft, previous = names.draft, after[-1]
    if vocabulary.is_new_name(after) and after[0] in ("MODIFIER", "_EXTEND"):
        return _defined(draft, (each for each in names.definitions if isinstance(each, tree.Let)))
    if vocabulary.is_new_name(after) or vocabulary.is_parameter(after) or vocabulary.is_unknown(after):
        return []
    if after[0] == "_USE" and "EQUAL" not in after:
        return _defined(draft, names.offered_at(start, parameters=True))
    if previous == "DOT":
        return [Offer(field, Kind.FIELD) for field in _fields(names, start)]
    if previous in ("GIVE", "SET", "STRIP"):
        states = _defined(draft, (each for each in names.definitions if isinstance(each, tree.StateText)))
        return [*states, *(Offer(name, Kind.VARIABLE) for name in _GIVEN)]
    if previous == "_EXTEND" or ({"_LIKE", "_WITHOUT", "_PICTURE"} & set(after) and "_IF" not in after):
        return _defined(draft, (each for each in names.definitions if isinstance(each, tree.PieceText)))
    if after[0] == "_TEST":
        return []
    built_in = [
        Offer(name, Kind.FUNCTION if name in vocabulary.FUNCTIONS else Kind.CONSTANT, meaning)
        for name, meaning in meanings("builtins").items()
    ]
    local = [Offer(name, Kind.VARIABLE) for name in (*names.unfinished(), *names.locals_at(start))]
    return [*built_in, *_defined(draft, names.definitions), *local]


def _defined(draft: Draft, definitions: Iterable[tree.Definition]) -> list[Offer]:
    return [Offer(each.name.text, _kind(each), of_target(draft, target_of(each))) for each in definitions]


def _kind(definition: tree.Definition) -> Kind:
    if isinstance(definition, tree.Let):
        return Kind.FUNCTION if definition.parameters else Kind.CONSTANT
    return Kind.PIECE if isinstance(definition, tree.PieceText) else Kind.VARIABLE


def _fields(names: References, start: int) -> Iterable[str]:
    """What may follow the dot before an offset."""
    owner = [each.text for each in names.lexemes if each.end <= start][-2]
    for found in names.named(owner):
        if isinstance(found, tree.CounterText) or (isinstance(found, tree.StateText) and found.per_side):
            return ("mine", "theirs")
    is_move = owner in builtins.VALUES and builtins.VALUES[owner].result == MOVE and not names.named(owner)
    return builtins.ATTRIBUTES[MOVE if is_move else PAIR]
