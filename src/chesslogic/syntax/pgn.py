"""PGN text to games, by a scanner built from the terminals of pgn.lark."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from chesslogic.syntax.foreign_notations import move_refusal
from chesslogic.syntax.parser import pattern
from chesslogic.syntax.titles import is_move, is_movetext

NULL_MOVES = frozenset(["--", "Z0", "0000", "@@@@"])
TAG_LINE = re.compile(r'\n[ \t\ufeff]*\[\w+[ \t]+"[^\n]*"[ \t]*\]')
_NEXT_GAME = re.compile(r'(?:\n|1-0|0-1|1/2|\*)[ \t]*\n\[Event "')
_MEANINGFUL_TAGS = {"fen": "FEN", "variant": "Variant", "game": "Game"}
PLAIN_HEAD = re.compile(
    r'\s*(?P<tags>\[(?![FfVvPpGg])(?P<first>\w+) "[^"\\\n]*"\]\n'
    r'(?:\[(?!Event |(?P=first) )(?:(?P<odd>(?i:fen|variant|game|pieceletters))|\w+) "[^"\\\n]*"\]\n)*)\n*'
)
"""A game's tags as nearly every program writes them, for the quick path. `odd` is one that says how to read the game."""
PLAIN_WORD = re.compile(r"(?!.*(?:1-0|0-1))[A-Za-z][-A-Za-z0-9=@+#!?]*")
"""If such a word is a move, the scanner takes it whole."""
_PLAIN_TAG = re.compile(r'\[(\w+) "([^"]*)"\]\n')
_CLOSERS = (")", "]", "}")
_NAMED_PIECE = r"\(\+?[A-Z][A-Z0-9]*\)"
_FIRST_MOVE = re.compile(r"[ \t]*1(?:\.[ \t]*[^\s.…]|[ \t]+[A-Za-z])")
_FIRST_MOVE_AGAIN = re.compile(rf"\n{_FIRST_MOVE.pattern}")
_PLAIN_COMMENT, _UNUSUAL_MARKS = re.compile(r"\{[^{}]*\}"), ("{", "[", ";", "%", "\n\n")
_PLAIN_MOVE = re.compile(r"[A-Za-z][-A-Za-z0-9=@+#]+")
_ONLY_MOVES = re.compile(rf"(?:(?:[0-9]+\.+[ \n]*)?{_PLAIN_MOVE.pattern}[ \n]+)*+")
_PLAIN_MOVES = re.compile(rf"({_ONLY_MOVES.pattern})(1-0|0-1|1/2-1/2|\*)(?=\n|\Z)")
_REPLY = re.compile(r"[ \t]*1\.?[ \t]*[^\s{]+\s*(?:\{[^{}]*\}\s*)*2\.")
"""A move numbered 1 that is Black's, since move 2 comes next."""
_RUN = rf"(?:[^(){{}}\[\];%\n]+|\n(?!{_FIRST_MOVE.pattern})|{_NAMED_PIECE}(?=[a-z0-9@])|(?<=[=/]){_NAMED_PIECE})*+"
_TITLE = re.compile(r'(?:[^\n{\[]|\[(?!\s*[^\s"\]]+\s*"))+')
_AFTERWORD = re.compile(r"(?:[ \t]*\{(?:[^{}\n]|\n(?!\[Event))*+\})*+[ \t]*+(?:;[^\n]*)?(?=\n|\Z)")
_TELLING_LENGTH = 300
"""How much of a line is needed to tell a title, since one line may hold a whole database."""
_BRACKETED_TITLE = re.compile(r'\[[^\n"\]]*\][^\n"]*(?=\n\s*\[Event "|\s*\Z)')
_LAST_PARAGRAPH = re.compile(rf'[^\n{{]+(?=\n\s*\[\w+\s+"|\n+{_FIRST_MOVE.pattern}|\s*\Z)')


class Remark(NamedTuple):
    """Something that was read past, and where."""

    text: str
    offset: int


class GameText:
    """One game as written. Offsets are into the text that it was scanned from."""

    def __init__(self, start: int) -> None:
        self.start = self.end = start
        self.lead = start
        """Where any comments before the game begin."""
        self.tags: dict[str, str] = {}
        self.record = ""
        """The whole line, if this is a position from a list."""
        self.moves: list[str] = []
        """The main line."""
        self.runs: list[tuple[int, int]] = []
        """The stretches that hold the main line."""
        self.result = ""
        """As it stands after the moves."""
        self.afterword = ""
        """The comments that end the result's line."""
        self.remarks: list[Remark] = []
        self.flaw: tuple[str, int] | None = None
        """What is wrong with the text after the last of `moves`, and where."""

    def words(self, text: str) -> list[re.Match[str]]:
        return [found for run in self.runs for found in scanners().words.finditer(text, *run) if found[1]]

    def has_only_moves(self, text: str) -> bool:
        """Whether it plainly has no comment, glyph or variation."""
        if len(self.runs) != 1 or self.flaw or self.afterword or self.lead != self.start:
            return False
        (start, end), head = self.runs[0], PLAIN_HEAD.match(text, self.start)
        is_whole = head and head.end() == start and end + len(self.result) == self.end
        return bool(is_whole and _ONLY_MOVES.fullmatch(text, start, end))

    def move_spans(self, text: str) -> list[tuple[int, int]]:
        return [word.span(1) for word in self.words(text) if not is_sign(word[1])]


class Scanners(NamedTuple):
    parts: re.Pattern[str]
    words: re.Pattern[str]
    result: re.Pattern[str]
    sign: re.Pattern[str]
    """A sign at the start of a line, so that one search can try all of a game's words."""


@cache
def scanners() -> Scanners:
    terminal = partial(pattern, "pgn", "games")
    asides = f"(?:{terminal('ASIDE')})"
    return Scanners(
        re.compile(
            rf"(?P<tag>{terminal('TAG')})|(?P<comment>{terminal('COMMENT')})|(?P<rest>{terminal('REST_OF_LINE')})"
            rf"|(?P<run>(?:[^\s(){{}}\[\];]|{_NAMED_PIECE}(?=[a-z0-9@])){_RUN})|(?P<mark>\S)"
        ),
        re.compile(rf"(?:\s+|{asides})*+(?:({terminal('MOVE')})|$)"),
        re.compile(terminal("RESULT")),
        re.compile(rf"\n(?:{terminal('SIGN')})"),
    )


def is_sign(word: str) -> bool:
    return bool(scanners().sign.fullmatch(f"\n{word}"))


def plain_tags(head: re.Match[str]) -> dict[str, str]:
    """Those of a PLAIN_HEAD."""
    pairs = _PLAIN_TAG.findall(head["tags"])
    if head["odd"]:
        return {_MEANINGFUL_TAGS.get(name.lower(), name): value for name, value in pairs}
    return dict(pairs)


def plain_game(head: re.Match[str], end: int) -> GameText | None:
    """The tags, moves and result of one with a PLAIN_HEAD, if nothing else is said of it."""
    text, game = head.string, GameText(head.start())
    found = _PLAIN_MOVES.match(text, head.end())
    if not found or found.end() != end:
        return None
    game.tags, game.moves, game.result = plain_tags(head), _PLAIN_MOVE.findall(found[1]), found[2]
    return game


def result_of(game: GameText) -> str:
    """In its standard spelling."""
    return "1/2-1/2" if game.result[:3] == "1/2" or "½" in game.result else game.result.replace("–", "-")


def scan_games(text: str) -> Iterator[GameText]:
    return (item for item in scan(text) if isinstance(item, GameText))


def scan_tags(text: str) -> Iterator[dict[str, str]]:
    """Each game's tags. Moves that plainly hold one game, and no more, are passed over unread."""
    at = 0
    while at < len(text):
        if head := PLAIN_HEAD.match(text, at):
            end = text.find("\n[", head.end()) % (len(text) + 1)
            if _is_one_game(text[head.end() : end]):
                yield plain_tags(head)
                at = end
                continue
        game = next((item for item in scan(text, at) if isinstance(item, GameText)), None)
        if game is None:
            return
        yield game.tags
        at = game.end


def _is_one_game(moves: str) -> bool:
    words = (_PLAIN_COMMENT.sub("()", moves) if "{" in moves else moves).rsplit(None, 1)
    if len(words) < 2 or words[1] not in ("1-0", "0-1", "1/2-1/2", "*") or _may_end(words[0]):
        return False
    return not (_FIRST_MOVE_AGAIN.search(words[0]) or any(map(words[0].__contains__, _UNUSUAL_MARKS)))


def scan(text: str, at: int = 0) -> Iterator[GameText | Remark]:
    """The games, and remarks on the text between them.

    A game ends at its result, where tags follow its moves or repeat, or where its moves begin again at 1. A
    stray result is no game.
    """
    for item in _scan(text, at):
        if isinstance(item, Remark) or item.tags or item.moves or item.flaw:
            yield item


def _runs_on(comment: str) -> bool:
    return bool(_NEXT_GAME.search(comment) or ("{" in comment[1:] and TAG_LINE.search(comment)))


def _scan(text: str, at: int) -> Iterator[GameText | Remark]:
    parts, game = scanners().parts, None
    opened, lead = list[int](), None
    # Where the latest comments follow a blank line: the game's end before them, and their start.
    paragraph = None
    while found := parts.search(text, at):
        kind, (start, at) = found.lastgroup, found.span()
        unclosed = found[0] == "{" or (kind == "comment" and "\n" in found[0] and _runs_on(found[0]))
        if kind in ("comment", "rest") and not unclosed:
            if game:
                if not paragraph and text.endswith("\n\n", 0, start):
                    paragraph = game.end, start
                game.end = at
            elif lead is None:
                lead = start
            continue
        if game and (
            (kind == "tag" and (game.runs or game.flaw or opened or _repeats(game, found[2])))
            or (kind == "run" and game.moves and not opened and _begins_again(game, text, start))
        ):
            if paragraph and kind == "run":
                game.end, lead = paragraph
            yield _finished(game, text, opened)
            game = None
        paragraph = None
        if not game and kind != "tag" and not unclosed and (title := _title(text, start)):
            if title[0] in _CLOSERS:
                yield _stray(text, start)
            elif any(map(is_move, _words_of(title))):
                yield Remark(f"'{title.strip()[:40]}' is taken for a title, not a game", start)
            at, lead = start + len(title), None
            continue
        if not game:
            game = GameText(start)
            game.lead, lead = start if lead is None else lead, None
        if kind == "tag":
            name = _MEANINGFUL_TAGS.get(found[2].lower(), found[2])
            game.tags[name] = re.sub(r'\\(["\\])', r"\1", found[3]) if "\\" in found[3] else found[3]
        elif kind == "run" and not opened:
            if _read_run(game, text, start, at):
                if game.result and (afterword := _AFTERWORD.match(text, game.end)):
                    game.afterword = afterword[0]
                at = game.end + len(game.afterword)
                yield _finished(game, text, opened)
                game = None
                continue
        elif found[0] == "(":
            opened.append(start)
        elif found[0] == ")" and opened:
            opened.pop()
        elif found[0] in _CLOSERS:
            game.remarks.append(_stray(text, start))
        elif kind != "run":
            cause = "a comment is never closed" if unclosed else "this tag pair is malformed"
            game.flaw = game.flaw or (cause, start)
            if unclosed:
                at = following.start() if (following := TAG_LINE.search(text, start)) else len(text)
            elif not game.runs:
                at = _skip_tags(text, start)
        game.end = at
    if game:
        yield _finished(game, text, opened)


def _stray(text: str, at: int) -> Remark:
    return Remark(f"a stray '{text[at]}' is ignored", at)


def _read_run(game: GameText, text: str, start: int, end: int) -> bool:
    """Take in a stretch of the main line. True if the game ends in it."""
    _, words, result, _ = scanners()
    # Results are rare, and looking for one with a pattern is slow, so first see if one can be there.
    ending = result.search(text, start, end) if _may_end(text[start:end]) else None
    gap = -1 if ending else text.rfind("\n\n", start, end)
    last = _LAST_PARAGRAPH.match(text, gap + 2) if gap >= 0 else None
    titled = bool(last and last.start() < end and _title(text, last.start()))
    stop = ending.start() if ending else gap if titled else end
    if not game.flaw:
        game.runs.append((start, stop))
        game.moves += filter(None, words.findall(text, start, stop))
    game.end, game.result = (ending.end(), ending[0]) if ending else (stop, "")
    return bool(ending) or titled


def _title(text: str, start: int) -> str:
    """The rest of this line, unless a game begins there."""
    if text[start] == "[":
        found = _BRACKETED_TITLE.match(text, start)
        return found[0] if found else ""
    head = _TITLE.match(text, start, start + _TELLING_LENGTH)
    found = _TITLE.match(text, start) if head and not is_movetext(head[0], _words_of(head[0])) else None
    return found[0] if found else ""


def _words_of(line: str) -> list[str]:
    _, words, result, _ = scanners()
    lettered = re.sub(rf"{_NAMED_PIECE}(?=[a-z0-9@])|(?<=[=/]){_NAMED_PIECE}", "X", result.sub(" ", line))
    found = words.findall(re.sub(r"[(){}\[\];]", " ", lettered))
    return [word for word in found if word and not is_sign(word)]


def _repeats(game: GameText, tag: str) -> bool:
    return tag in game.tags and (tag == "Event" or tag == next(iter(game.tags)))


def _begins_again(game: GameText, text: str, at: int) -> bool:
    """Whether a move numbered 1 begins another game. Some programs number Black's first move so, after a comment."""
    has_both_moved = len(game.moves) > 1
    if not _FIRST_MOVE.match(text, at) or (not has_both_moved and _REPLY.match(text, at)):
        return False
    starts_line = text[max(0, at - _TELLING_LENGTH) : at].rstrip(" \t").endswith("\n")
    return (starts_line and has_both_moved) if game.tags else (starts_line or has_both_moved)


def _may_end(run: str) -> bool:
    return "1-0" in run or "0-1" in run or "*" in run or "1/2" in run or not run.isascii()


def _skip_tags(text: str, start: int) -> int:
    """Past a malformed tag and those after it, so that they don't begin another game."""
    rest = re.compile(r"(?:[ \t]*\[[^\n]*\n?)+").match(text, start)
    return rest.end() if rest else start + 1


def _finished(game: GameText, text: str, opened: list[int]) -> GameText:
    if opened:
        game.flaw = game.flaw or ("a variation is never closed", opened[0])
        opened.clear()
    if scanners().sign.search("\n".join(["", *game.moves])):
        signs = (word for word in game.words(text) if is_sign(word[1]))
        game.remarks += (Remark(f"a detached '{word[1][:40]}' is ignored", word.start(1)) for word in signs)
        game.remarks.sort(key=lambda remark: remark.offset)
        game.moves = [word for word in game.moves if not is_sign(word)]
    if game.moves and (refusal := move_refusal(game.moves[0])):
        game.flaw, game.moves = (f"'{game.moves[0][:40]}' {refusal}", game.runs[0][0]), []
    return game


def last_boundary(text: str) -> int:
    """The start of the last game that can be told from the text before it; 0 if there is none."""
    for marker in ("\n[", "\n\n", "\n1"):
        at = len(text)
        while (at := text.rfind(marker, 0, at)) > 0:
            before = text[max(0, at - 300) : at].rstrip()
            ending = scanners().result.search(before, len(before) - len("1/2-1/2"))
            ended = ending and ending.end() == len(before) and not _is_aside(before.rpartition("\n")[2])
            is_tag = marker == "\n[" and text.startswith("[Event ", at + 1) and TAG_LINE.match(text, at)
            tagged = is_tag and not before.endswith(("]", "}", '"'))
            if (ended or tagged or _parts_bare_games(text, at)) and not _in_comment(text, at):
                return at + 1
    return 0


def _parts_bare_games(text: str, at: int) -> bool:
    """Whether this line end has moves before it, of both sides, and a first move after it."""
    if not _FIRST_MOVE.match(text, at + 1):
        return False
    line = text[text.rfind("\n", 0, at - 1) + 1 : at]
    return bool(re.match(r"[0-9]+\.+ ?\w\S* +\w", line)) and not _is_aside(line)


def _is_aside(line: str) -> bool:
    """Whether a result at the end of this line may be no game's own."""
    return ";" in line or line.startswith("%") or line.count("(") > line.count(")")


def _in_comment(text: str, at: int) -> bool:
    if _NEXT_GAME.search(text, max(0, at - 4), at + 9) or text.rfind("{", 0, at) <= text.rfind("}", 0, at):
        return False
    closes, opens = text.find("}", at), text.find("{", at)
    return len(text) - at < 20_000 if closes < 0 and opens < 0 else opens < 0 or 0 <= closes < opens
