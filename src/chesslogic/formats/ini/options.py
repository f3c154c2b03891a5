"""The options of a variants.ini: what each takes, its default, and its other spellings."""

from itertools import product
from typing import NamedTuple

from chesslogic.formats.ini.types import TYPES
from chesslogic.model import limits
from chesslogic.model.board import Pair

SIDES = ("White", "Black")
ANY = "*"
"""Stands for every type of piece."""
_COORDINATES = range(1, limits.BOARD_SIDE + 1)
EVERYWHERE = frozenset(product(_COORDINATES, _COORDINATES))

FOR_THE_ENGINE = "variantTemplate pieceToCharTable pocketSize pieceValueMg pieceValueEg nnueAlias"
ONLY_BUILT_IN = ("freeDrops", "kingMoves", "synonyms", "shippedAlike")
"""What Fairy-Stockfish's own games have and a section can't set; and whether our file of that name is the same game."""

_RESULTS = "win loss draw none"
_ENCLOSING = "none reversi ataxx quadwrangle snort anyside top"
CHOICES = {
    "nFoldValue": _RESULTS, "stalemateValue": _RESULTS, "checkmateValue": _RESULTS, "extinctionValue": _RESULTS,
    "connectValue": _RESULTS, "enclosingDrop": _ENCLOSING, "flipEnclosedPieces": "none reversi ataxx quadwrangle",
    "wallingRule": "none arrow duck edge past static", "chasingRule": "none axf",
    "materialCounting": "none janggi unweighted whitedrawodds blackdrawodds",
    "countingRule": "none makruk cambodian asean", "kingMoves": " ".join(TYPES),
}  # fmt: skip

# By what they take. A name that ends in ~ has one value for White and one for Black; with & it may also set both.
_OPTIONS = {
    "flag": """chess960 twoBoards sittuyinPromotion piecePromotionOnCapture mandatoryPawnPromotion=true
        mandatoryPiecePromotion pieceDemotion blastOnCapture petrifyBlastPieces doubleStep=true castling=true
        castlingDroppedPiece oppositeCastling checking=true dropChecks=true mustCapture mustDrop pieceDrops dropLoop
        capturesToHand firstRankPawnDrops promotionZonePawnDrops sittuyinRookDrop dropOppositeColoredBishop
        dropPromoted immobilityIllegal gating wallOrMove seirawanGating cambodianMoves pass& passOnStalemate&
        makpongRule flyingGeneral nFoldValueAbsolute perpetualCheckIllegal moveRepetitionIllegal
        stalematePieceCount shogiPawnDropMateIllegal shatarMateRule bikjangRule extinctionClaim
        extinctionPseudoRoyal dupleCheck flagPieceBlockedWin flagMove flagPieceSafe checkCounting
        connectHorizontal=true connectVertical=true connectDiagonal=true adjudicateFullBoard freeDrops
        shippedAlike=true""",
    "number": """dropNoDoubledCount=1 nMoveRule=50 nFoldRule=3 extinctionPieceCount extinctionOpponentPieceCount
        flagPieceCount=1 connectN connectNxN collinearN""",
    "rank": "maxRank=8 castlingRank=1 soldierPromotionRank=1",
    "file": """maxFile=8 castlingKingsideFile=7 castlingQueensideFile=3 castlingKingFile=5
        castlingRookKingsideFile=26 castlingRookQueensideFile=1""",
    "choice": """nFoldValue=draw stalemateValue=draw checkmateValue=loss extinctionValue=none connectValue=win
        enclosingDrop=none flipEnclosedPieces=none wallingRule=none chasingRule=none materialCounting=none
        countingRule=none kingMoves=king""",
    "region": """promotionRegion~ doubleStepRegion~ tripleStepRegion~ enPassantRegion& dropRegion~ wallingRegion&
        flagRegion& connectRegion1~ connectRegion2~ enclosingDropStart diagonalLines""",
    "types": """promotionPawnTypes&=pawn promotionPieceTypes& enPassantTypes&=pawn nMoveRuleTypes&=pawn
        castlingRookPieces&=rook blastImmuneTypes mutuallyImmuneTypes petrifyOnCaptureTypes extinctionPieceTypes
        connectPieceTypes=*""",
    "type": "castlingKingPiece&=king mustDropType=* dropNoDoubled flagPiece&=*",
    "limits": "promotionLimit",
    "pairs": "promotedPieceType",
    "letters": "synonyms",
    "rights": "castlingWins",
    "text": "startFen",
}


class Spelling(NamedTuple):
    takes: str
    sets: tuple[str, ...]


def sided(name: str) -> tuple[str, ...]:
    return tuple(name + side for side in SIDES)


def mobility(piece_type: str, side: int) -> str:
    return f"mobilityRegion{SIDES[side]}{piece_type[0].upper()}{piece_type[1:]}"


def ranks_between(first: int, last: int) -> frozenset[Pair]:
    return frozenset(square for square in EVERYWHERE if first <= square[1] <= last)


def _default(takes: str, text: str) -> object:
    if takes in ("number", "rank", "file"):
        return int(text or 0)
    if takes in ("limits", "pairs", "letters"):
        return {}
    return {"flag": text == "true", "region": frozenset(), "types": tuple(text.split())}.get(takes, text)


def _tables() -> tuple[dict[str, Spelling], dict[str, object]]:
    """Spellings apply in this order, whatever the file's: the old and the general before the particular."""
    regions = [mobility(piece_type, side) for piece_type in TYPES for side in (0, 1)]
    defaults: dict[str, object] = dict.fromkeys(regions, frozenset())
    spellings = {name: Spelling("region", (name,)) for name in regions}
    of_pawns = sided("promotionPawnTypes") + sided("enPassantTypes") + sided("nMoveRuleTypes")
    spellings |= {
        "whiteFlag": Spelling("region", ("flagRegionWhite",)),
        "blackFlag": Spelling("region", ("flagRegionBlack",)),
        "whiteDropRegion": Spelling("region", ("dropRegionWhite",)),
        "blackDropRegion": Spelling("region", ("dropRegionBlack",)),
        "castlingRookPiece": Spelling("types", sided("castlingRookPieces")),
        "pawnTypes": Spelling("types", of_pawns),
    }
    for takes, words in _OPTIONS.items():
        for word in words.split():
            head, _, default = word.partition("=")
            name = head.rstrip("~&")
            own = sided(name) if head != name else (name,)
            defaults |= dict.fromkeys(own, _default(takes, default))
            spellings |= {name: Spelling(takes, own)} if head.endswith("&") else {}
            spellings |= {each: Spelling(takes, (each,)) for each in own}
    spellings["wallingRegion"] = spellings.pop("wallingRegion")  # This one alone overrules the particular.
    for name in ("enPassantRegion", "dropRegion", "wallingRegion"):
        defaults |= dict.fromkeys(sided(name), EVERYWHERE)
    defaults |= {"promotionRegionWhite": ranks_between(8, 8), "promotionRegionBlack": ranks_between(1, 1)}
    defaults |= {"doubleStepRegionWhite": ranks_between(2, 2), "doubleStepRegionBlack": ranks_between(7, 7)}
    return spellings, defaults | {"startFen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"}


SPELLINGS, DEFAULTS = _tables()
BY_RANKS = ("promotionRank", "doubleStepRank", "doubleStepRankMin", "dropOnTop")
"""Old options that are more than another spelling."""
