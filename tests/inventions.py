"""Random rule sets that between them use every feature of the language."""

STEPS = [
    "symmetric(1, 0)",
    "symmetric(1, 1)",
    "symmetric(1, 2)",
    "[(0, 1), (1, 1)]",
    "[(2, 0), (-1, 1), (0, -1)]",
]
SQUARES = ["to - d", "from + d", "to + d", "from - d", "to", "(to.file, from.rank)", "b2", "from + (0, 1)"]
SQUARE_TESTS = ["empty({})", "occupied({})", "enemy({})", "friend({})", "is({}, B)", "royal({})", "white({})"]
RARE_TESTS = ["marked({})", "unmoved({})", "promoted({})", "attacked({})", "guarded({})", "attacks({}, to)"]
PATH = "for k in 1..n - 1"
CONDITIONS = [
    f"all(empty(from + k * d) {PATH})",
    f"all(empty(from + k * d) {PATH})",
    f"count(occupied(from + k * d) {PATH}) == 1",
    f"count(enemy(from + k * d) {PATH}) <= count(friend(from + k * d) {PATH})",
    "count(occupied(s) for s in (1, from.rank)..(files, from.rank)) % 2 == 0",
    "n == 1 + count(friend(from + e) for e in symmetric(1, 0))",
    "len([s for s in pieces if s.file == to.file]) < 3",
    "kind(to - d) != mover",
    "value(to) < 3",
    "(1 if occupied(to + d) else 2) == n",
    "sum(value(s) - 1 for s in between(from, to)) < 1",
    "held(A) < 2",
]
EFFECTS = [
    "remove to - d",
    "remove to + d if enemy(to + d)",
    "remove to + e for e in symmetric(1, 1) if not royal(to + e)",
    "move to + d to from",
    "move to to from",
    "put friend A on from",
    "put enemy B on to - d if empty(to - d)",
    "become C",
    "mark to - d",
    "take A if occupied(to)",
]
GAME_RULES = [
    "drops after capture then take kind(victim) if not royal(victim)",
    'drops restrain "file" if drop and any(friend(s) and is(s, mover) for s in (to.file, 1)..(to.file, ranks))'
    " after capture then take (A if promoted(victim) else B)",
    "after capture then remove to + e for e in symmetric(1, 0) if not is(to + e, A)",
    "after capture then put enemy kind(victim) on (victim.file, ranks) if empty((victim.file, ranks))",
    "after move if mover == B and not capture then put friend A on from",
    'restrain "like" if any(enemy(s) and is(s, mover) and attacks(s, from) for s in squares)',
    'restrain "shy" if capture and mover == A and to.rank > 2',
    'forbid "checks" if check and mover != B',
    'forbid "mates" if mover == A and mate',
    'prefer "captures" if capture',
    'prefer "checks" if check  prefer "left" if to.file < 3',
    "legal if not exposed or capture",
    "check if count(friend(s) and attacked(s) for s in pieces) > 2",
    'counter hits to 2 if capture  loss "hits" if hits.theirs == 2',
    'win "corner" if friend(a1) and is(a1, B)',
    "royals [K, C]",
    "royals []",
    'view "turned"',
]


CONDITION_RULES = [
    "on transform if capture and not royal(to) then change side of to",
    "on arrival if not royal(to) then become (B if capture else C)",
    "on rebirth if capture then put before(piece(victim)) on (victim.file, ranks) if empty((victim.file, ranks))"
    " then promote (victim.file, ranks) then give unmoved to (victim.file, ranks)",
    "on rebirth if capture choose s in [nowhere] + [s for s in squares if empty(s) and s.rank < 3]"
    " then put enemy captured on s then promote s",
    'on return "home" if capture choose s in [(to.file, 1)] if empty(s) or s == to then move to to s attacks obey "home"',
    "on return if capture choose s in [from, to] then move to to s then require not attacked(to)",
    "on continue if capture choose s in enemy_reach(captured, to) then move to to s",
    "on continue while capture choose d in symmetric(1, 0) if enemy(to + d) and not royal(to + d) then move to to to + d",
    "on continue while mover == B choose d in [(0, 0), (0, 1), (1, 1)] if d == (0, 0) or empty(to + d)"
    " then move to to to + d  forbid several if check",
    'on continue "hop" while capture choose d in symmetric(1, 1) if occupied(to + d) and empty(to + 2 * d)'
    ' then remove to + d then move to to to + 2 * d then require to != b2 attacks obey "hop" prefer least victim.rank',
    "on finish while empty(to - (0, 1)) and to.rank > 1 and occupied(to) then move to to to - (0, 1)",
    "on finish if check then change side of s for s in pieces if attacks(to, s) and not royal(s)",
    "on finish if not drop and empty(from) then put hole on from",
    "on finish if mover == B then put wall on from then remove arrival + (0, 1)",
    "on finish if capture choose s in pieces if friend(s) and not royal(s) then turn s into captured",
    "variable away = nobody variable spot = nowhere"
    " on finish then put away on spot + to - from if empty(spot + to - from)"
    " then set away to before(piece(victim)) then set spot to victim",
    'variable taken per side = 0 after capture then set taken to taken.mine + 1 loss "two" if taken.theirs > 1',
    'restrain "again" if mover == last.mover and last.capture prefer if to == last.from',
    "prefer most dx * dx + dy * dy if not playing_white",
    "prefer least victim.rank if capture",
    "forbid several if check",
    "forbid if check and not full_mate",
    'forbid "lonely" if not any(occupied(to + d) for d in symmetric(1, 0)) attacks obey "lonely"',
    'forbid "likes" if any(kind(a) == kind(b) and attacks(a, b) for a in [to], b in pieces if enemy(b)) attacks obey "likes"',
    'restrain "patrol" if capture and not ignoring([], guarded(from))',
    'restrain "cowed" if obeying(["patrol"], any(is(s, mover) and attacks(s, from) for s in pieces if enemy(s)))',
    "restrain if capture and not threat and is(victim, B) and not royal_mover",
    "restrain if moving_as == A and to.file == 1",
    "extend every piece { goes as kind(from - (0, 1)) instead if friend(from - (0, 1)) }",
    "extend every piece { captures as mover from (from.file, 1) instead }",
    "extend every piece { moves as mover from (1, 1) }",
    "extend K { goes as kind(s) instead if attacked(from) for s in pieces if enemy(s) and attacks(s, from) }",
    "extend C { captures as mover from s to v for v in pieces if enemy(v) for s in enemy_reach(kind(v), from) }",
    "extend A { goes as B to (from.file, 3)  captures as C from (2, 2) to from + (1, 1) }",
    "extend C { goes as kind(s) for s in pieces if enemy_strikes(kind(s), s, from) }",
    "extend B { captures as A if from.rank > 1  moves as C }",
    "extend B { goes as k for k in [A, C] if any(is(s, k) and enemy_strikes(k, s, from) for s in pieces) }",
    "extend A { joins if abs(dx) == 1 and dy == 0 then capture to }",
    'extend every piece { captures "swap" if kind(to) == mover then move to to from }',
    "attribute dark overlook if dark(here) != dark(from)"
    " on finish then give dark to to if not before(dark(from)) then strip dark from to if before(dark(from))",
    "attribute origin = here on rebirth if capture and empty(before(origin(victim)))"
    " then put before(piece(victim)) on before(origin(victim))",
    "attribute cradle = here extend every piece { captures as mover from before(cradle(from)) instead }",
    "prefer least from.file * 10 + from.rank",
    "attribute neutral",
    "attribute neutral on finish if capture and not royal(to) then give neutral to to",
    "attribute royal on finish if capture then turn s into captured for s in pieces if enemy(s) and royal(s)"
    " then give royal to s for s in pieces if enemy(s) and s.file == 1",
    "walls [b2] holes [c3]",
    "variable wet per square = here == b2 restrain if wet(to) and not wet(from)"
    " after move then set wet(from) to not wet(to)",
    "variable under per square = nobody after capture then set under(victim) to piece(victim)"
    " on rebirth if empty(from) then put under(from) on from then set under(from) to nobody",
    "variable shadows up to 2 squares = [b2, c3] restrain if any(occupied(s + to - from) for s in shadows)"
    " on finish then set shadows to [s + to - from for s in shadows if s + to - from in squares]",
    "variable spoils per side up to 3 kinds = [] restrain if capture and kind(victim) in spoils.theirs"
    " after capture then set spoils to [k for k in [A, B, C] if k in spoils.mine or is(victim, k)]",
]


def _test(chance, depth=0):
    roll = chance.random()
    if roll < 0.2 and depth < 2:
        return f"({_test(chance, depth + 1)} {chance.choice(['and', 'or', 'or not'])} {_test(chance, depth + 1)})"
    if roll < 0.65:
        return chance.choice(CONDITIONS)
    test = chance.choice(SQUARE_TESTS if roll < 0.9 else RARE_TESTS).format(chance.choice(SQUARES))
    return chance.choice(["", "not "]) + test


def _clause(chance):
    mode = chance.choice(["goes"] * 5 + ["moves", "moves", "captures", "captures", "joins", "stays"])
    shape = "n == 1" if mode == "stays" else "to == from + n * d"
    tests = "".join(f" and {_test(chance)}" for _ in range(chance.choice([0, 1, 1, 1, 2])))
    effects = "".join(f" then {chance.choice(EFFECTS)}" for _ in range(chance.choice([0, 0, 0, 0, 1, 1, 2])))
    return f"{mode} for d in {chance.choice(STEPS)}, n in 1..{chance.choice([1, 2, 4])} if {shape}{tests}{effects}"


def invented_rules(chance, sizes=((5, 5), (6, 4), (4, 6)), conditions=0):
    files, ranks = chance.choice(sizes)
    lines = [f"board {files} x {ranks}"]
    for value, name in enumerate("KABC", 1):
        traits = [_clause(chance) for _ in range(chance.choice([1, 2, 2, 3]))]
        if name == "K":
            traits = ["goes if max(abs(dx), abs(dy)) == 1", *traits[: chance.random() < 0.3]]
            traits.append("castles with p in [from + (2, 0)] if to == from + (1, 0) then move p to from")
        if name == "A" and chance.random() < 0.6:
            promotion = chance.choice(["promotes to B, C", "may promote to C", "may promote to K"])
            traits.append(f"{promotion} if to.rank >= ranks - 1{chance.choice(['', ' and empty(a1)'])}")
            traits += ["stands if here.rank < ranks"] * (chance.random() < 0.5)
        body = "\n  ".join(traits)
        lines.append(f'{"royal " * (name == "K")}piece {name} "{name}" {{\n  value {value}\n  {body}\n}}')
    extras = {}
    for rule in chance.sample(GAME_RULES, chance.choice([0, 0, 1, 1, 2])):
        extras[rule.split()[0]] = rule
    lines += chance.sample(CONDITION_RULES, conditions)
    lines[0] += chance.choice([""] * 14 + [" wraps files", " wraps ranks"])
    return "\n".join([*lines, *extras.values()]), (files, ranks)


def invented_position(chance, size):
    files, ranks = size
    cells = ["K", "k"] + chance.choices("AaBbCc", k=chance.randint(2, 9))
    cells += ["."] * (files * ranks - len(cells))
    chance.shuffle(cells)
    rows = (" ".join(cells[at : at + files]) for at in range(0, len(cells), files))
    return "\n".join([f"{chance.choice(['White', 'Black'])} to move", *rows])


def with_attributes(position, chance):
    """The position with each attribute that a piece has or lacks given to some of its pieces."""
    ruleset, reading = position.rules.context.ruleset, position.reading
    cells, planes = list(reading.setup.cells), list(reading.setup.attributes)
    for attribute in ruleset.attributes.values():
        for square in [
            s for s, code in enumerate(cells) if code and not attribute.initial and chance.random() < 0.25
        ]:
            planes[attribute.plane] |= 1 << square
            cells[square] &= ~(attribute.name == "neutral")
    setup = reading.setup._replace(cells=tuple(cells), attributes=tuple(planes))
    return type(position)(position.rules, reading._replace(setup=setup), False)
