"""What a move does besides moving, and what makes it illegal: blasts, walls, flips, passes and bans."""

from chesslogic.formats.ini.draft import RuleDraft
from chesslogic.formats.ini.start import WALL
from chesslogic.formats.ini.types import Type
from chesslogic.formats.rule_text import among, for_sides, listed, provided, squares_text


def add_effects(draft: RuleDraft) -> None:
    if WALL in draft.pieces.start.cells.values():
        draft.settings["walls"] = "[]"
    for add in (_add_blasts, _add_royalty, _add_walls, _add_flips, _add_passes, _add_bans):
        add(draft)


def groups_of(draft: RuleDraft) -> dict[str, str | None]:
    """The types of `extinctionPieceTypes` as a mechanic's `kinds`, or as its `groups` if some share a type."""
    groups = [draft.pieces.named(each) for each in draft.variant.types("extinctionPieceTypes")]
    if all(len(group) == 1 for group in groups):
        return {"kinds": listed([group[0] for group in groups])}
    return {"groups": listed([listed(group) for group in groups])}


def _add_blasts(draft: RuleDraft) -> None:
    variant, stones = draft.variant, draft.kinds("petrifyOnCaptureTypes")
    if immune := draft.kinds("mutuallyImmuneTypes"):
        test = f"capture and {among('mover', immune)} and captured == mover"
        draft.rule(f'restrain "these may not capture their own kind" if {test}')
    if not variant.flag("blastOnCapture"):
        if stones:
            draft.use("petrify", kinds=listed(stones))
        return
    sturdy, immune = draft.pieces.named(Type.PAWN), draft.kinds("blastImmuneTypes")
    draft.use("blast", sturdy=listed(sturdy) if sturdy else None, immune=listed(immune) if immune else None)
    if draft.pieces.royals:
        draft.use("blast_check")
    walls = [f"put wall on to if {among('mover', stones)} and empty(to)"] if stones else []
    if variant.flag("petrifyBlastPieces"):
        walls.append("put wall on s for s in before(blasted) if s != from and s != victim")
    if walls:
        draft.settings["walls"] = "[]"
        # The new walls shield no one from a check that the move would leave.
        effects = [*["require not exposed"] * bool(draft.pieces.royals), *walls]
        draft.rule("\n  then ".join(['on transform "petrifying" if capture', *effects]))


def _add_royalty(draft: RuleDraft) -> None:
    pieces, variant = draft.pieces, draft.variant
    if pieces.last_royals and not pieces.stays_royal:
        most = variant.number("extinctionPieceCount") + 1
        everything = {"groups": listed([pieces.list_of(*pieces.types)])}
        draft.use(
            "last_royal",
            **(everything if variant.is_any("extinctionPieceTypes") else groups_of(draft)),
            most=most if most != 1 else None,
            duple=variant.flag("dupleCheck") or None,
            blast=variant.flag("blastOnCapture") or None,
        )


def _add_walls(draft: RuleDraft) -> None:
    variant, rule = draft.variant, draft.variant.word("wallingRule")
    if rule == "none":
        return
    draft.words.append("walls")
    squares = draft.squares(draft.region("wallingRegion"))
    if variant.flag("blastOnCapture") and rule != "past":
        # A wall can't go where the blast has only just made room.
        was_free = "s != to and (not capture or s in [from, victim] or before(empty(s)))"
        squares = f"[s for s in {squares} if {was_free}]"
    region = None if squares == "squares" else squares
    instead = variant.flag("wallOrMove")
    if rule in ("static", "edge"):
        draft.use("walling", region=region, edges=rule == "edge" or None, instead=instead or None)
    elif instead:
        message = "the import covers wallOrMove only with wallingRule static or edge"
        raise variant.refusal(message, "wallOrMove")
    else:
        draft.use({"duck": "duck", "arrow": "arrows", "past": "trail"}[rule], region=region)
    if Type.KING in draft.pieces.types:
        draft.rule('on transform "a new wall does not answer check" then require not exposed')


def _add_flips(draft: RuleDraft) -> None:
    variant, flips = draft.variant, draft.variant.word("flipEnclosedPieces")
    required = variant.word("enclosingDrop") == "reversi" and variant.flag("pieceDrops")
    if required or flips == "reversi":
        opening = variant.region("enclosingDropStart")
        draft.use(
            "outflanking",
            opening=squares_text(opening) if opening and required else None,
            required=None if required else False,
            flips=None if flips == "reversi" else False,
            through_walls=(required and "walls" in draft.settings) or None,
        )
    if flips in ("ataxx", "quadwrangle"):
        draft.use("infection", lone_drops=None if flips == "ataxx" else False)


def _add_passes(draft: RuleDraft) -> None:
    variant = draft.variant
    stuck = [side for side in (0, 1) if variant.flag("passOnStalemate", side)]
    free = [side for side in (0, 1) if variant.flag("pass", side) and side not in stuck]
    has_pieces = "" if Type.KING in draft.pieces.types else "any(friend(s) for s in pieces)"
    for head, sides in (('pass "passing"', free), ('pass when stuck "passing when stuck"', stuck)):
        if sides:
            draft.rule(head + provided(for_sides(sides), has_pieces))


def _add_bans(draft: RuleDraft) -> None:
    variant, kings = draft.variant, draft.pieces.named(Type.KING)
    if variant.flag("mustCapture"):
        draft.rule('prefer "a capture is compulsory" if capture')
    if kings and not variant.flag("checking"):
        draft.rule(f'forbid "giving check" if {draft.gives_check}')
    if kings and variant.flag("makpongRule"):
        fleeing = f"{among('mover', kings)} and not threat"
        checked = "any(enemy(s) and s != to and attacks(s, from) for s in pieces)"
        draft.rule(f'restrain "the king may not flee from check" if {fleeing}\n  and {checked}')
