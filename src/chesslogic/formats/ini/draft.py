"""A game as rule text in parts, each under a key, so that two games can be compared part by part."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from chesslogic.formats.ini.pieces import VariantPieces
from chesslogic.formats.ini.types import Type
from chesslogic.formats.rule_text import both, by_side, holds, runs_of, squares_text
from chesslogic.model.board import Pair

Region = Sequence[Set[Pair]]
"""White's squares and Black's."""
HANDS, MOVES, ENDINGS = "Hands and drops", "Other rules", "The end of the game, for the side to move"
"""The headings that rules stand under."""


@dataclass
class PieceDraft:
    symbol: str
    details: list[str] = field(default_factory=list)
    clauses: dict[str, str] = field(default_factory=dict)
    stands: list[str] = field(default_factory=list)
    promotions: list[str] = field(default_factory=list)
    castles_as_in_chess: bool = False
    is_confined: bool = False
    """Whether its clauses keep it to a region, which another file might do by `stands`."""


class RuleDraft:
    def __init__(self, pieces: VariantPieces, turned: bool) -> None:
        self.pieces, self.variant, self.turned = pieces, pieces.variant, turned
        self.uses: dict[str, str] = {}
        """Mechanics, with their arguments."""
        self.settings: dict[str, str] = {}
        self.words = ["Fairy-Stockfish"]
        """Of the setting `notation`."""
        self.definitions: dict[str, str] = {}
        """Only those that something names are printed."""
        self.piece_drafts: dict[str, PieceDraft] = {}
        self.rules: dict[str, tuple[str, list[str]]] = {}
        """By label, or by keyword if they have none: the heading that they stand under, and their lines."""

    def use(self, mechanic: str, **arguments: object) -> None:
        """An argument that is None is left to its default."""
        given = {name: value for name, value in arguments.items() if value is not None}
        texts = [f"{name} = {str(v).lower() if isinstance(v, bool) else v}" for name, v in given.items()]
        self.uses[f"mechanics/{mechanic}"] = f"({', '.join(texts)})" if texts else ""

    def rule(self, *lines: str, heading: str = MOVES) -> None:
        for line in lines:
            key = label[1] if (label := re.search(r'"(.*?)"', line)) else " ".join(line.split()[:1])
            self.rules.setdefault(key, (heading, []))[1].append(line)

    def end(self, result: str, label: str, *tests: str, manner: str = "") -> None:
        self.rule(f'{manner}{result} "{label}" if {both(*tests)}', heading=ENDINGS)

    def let(self, head: str, value: str) -> str:
        self.definitions[head.partition("(")[0]] = f"let {head} = {value}"
        return head

    def named_in(self, text: str) -> list[str]:
        """The definitions that a text needs."""
        texts = [text]
        for each in texts:
            words = re.findall(r"\w+", re.sub(r'"[^"]*"|#.*', "", each))
            texts += {self.definitions[word] for word in words if word in self.definitions} - set(texts)
        return [definition for definition in self.definitions.values() if definition in texts]

    def meaning(self, *lines: str) -> list[str]:
        return [*lines, *self.named_in("\n".join(lines))]

    def kinds(self, option: str) -> list[str]:
        return self.pieces.named(*self.variant.types(option))

    def region(self, option: str) -> Region:
        return [self.variant.region(option, side) for side in (0, 1)]

    def rank_of(self, rank: int) -> Region:
        """Each side's own rank of that number."""
        return [{s for s in self.variant.squares if s[1] == self.own_rank(rank, side)} for side in (0, 1)]

    def own_rank(self, rank: int, side: int) -> int:
        return self.variant.ranks + 1 - rank if side else rank

    def _band(self, region: Region) -> tuple[int, int] | None:
        """The first and last of a run of whole ranks, if each side has the same from its own end."""
        ranks = [{self.own_rank(rank, side) for _, rank in region[side]} for side in (0, 1)]
        is_whole = all(len(squares) == len(ranks[0]) * self.variant.files for squares in region)
        runs = runs_of(ranks[0])
        return runs[0] if is_whole and ranks[0] == ranks[1] and len(runs) == 1 else None

    def _rank_text(self, rank: int) -> str:
        return "ranks" if rank == self.variant.ranks > 1 else str(rank)

    def squares(self, region: Region) -> str:
        band = self._band(region)
        if band == (1, self.variant.ranks):
            return "squares"
        if band:
            return f"(1, {self._rank_text(band[0])})..(files, {self._rank_text(band[1])})"
        return by_side(*map(squares_text, region))

    def zone(self, name: str, region: Region) -> str:
        text = self.squares(region)
        self.definitions[name] = f"zone {name} = {text[1:-1] if 'playing_white' in text else text}"
        return name

    def inside(self, square: str, region: Region, name: str) -> str:
        """A test of a square, which is empty if it always holds. The region becomes a zone if it needs a name."""
        band, ranks = self._band(region), self.variant.ranks
        if not band:
            return f"{square} in {self.zone(name, region)}" if any(region) else "false"
        low, high = band
        if low == high:
            return f"{square}.rank == {self._rank_text(low)}" * (ranks > 1)
        upper = "< ranks" if high == ranks - 1 else f"<= {high}"
        return both(f"{square}.rank >= {low}" * (low > 1), f"{square}.rank {upper}" * (high < ranks))

    @property
    def gives_check(self) -> str:
        """Only an attack on a king counts for the rules about giving check."""
        kings = self.pieces.named(Type.KING)
        if not kings or not self.pieces.last_royals:
            return "check" if kings else "false"
        return f"any(enemy(s) and {holds('s', kings)} and guarded(s) for s in pieces)"
