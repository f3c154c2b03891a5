import pytest

import chesslogic

MATES = ["pure_mate", "model_mate", "ideal_mate", "mirror_mate", "pin_mate"]


@pytest.mark.parametrize(
    ("fen", "themes"),
    [
        ("R3k3/8/4K3/8/8/8/8/8 b", "pure_mate model_mate ideal_mate mirror_mate"),
        ("R3k3/8/4K3/8/8/8/P7/8 b", "pure_mate model_mate mirror_mate"),
        ("R3k3/8/4K3/8/8/8/N7/8 b", "pure_mate mirror_mate"),
        ("Q3k3/8/4K3/6B1/8/8/8/8 b", "mirror_mate"),
        ("6rk/5Npp/8/8/8/8/8/K7 b", "pure_mate model_mate"),
        ("R6k/6rp/8/8/8/8/1B6/K7 b", "pure_mate model_mate pin_mate"),
        ("8/8/8/8/8/Bb1Q4/1B6/2k3K1 b", "pure_mate model_mate"),
        ("4k3/8/4K3/8/8/8/8/R7 b", ""),
    ],
)
def test_mates(standard, fen, themes):
    assert [name for name in MATES if standard.position(fen).ask(name)] == themes.split()


@pytest.mark.parametrize(
    ("theme", "fen", "moves", "other"),
    [
        ("battery_mate", "R1B1k3/8/4K3/8/8/8/8/8 w", "Bb7", "Ra7"),
        ("self_block", "7k/6pp/3N2r1/8/8/8/8/K4r2 b", "Rf8 Kb2 Rg8 Nf7", "Rf8"),
        ("self_block", "r3k3/pb1N4/8/8/1K5B/8/8/8 b q", "a6 Bg3 O-O-O Nb6", "a6 Bg3 O-O-O"),
        ("switchback", "k7/8/8/8/8/8/8/4K2R w K", "O-O Ka7 Kg2 Ka6 Rh1", "O-O Ka7 Kg2 Ka6 Rg1"),
        ("switchback", "7k/8/8/8/8/8/8/KR6 w", "Rb4 Kh7 Rb1 Kh6", "Rb4 Kh7 Rb2 Kh6"),
        ("round_trip", "7k/8/8/8/8/8/8/KR6 w", "Rb4 Kh7 Rc4 Kh6 Rc1 Kh5 Rb1", "Rb4 Kh7 Rb1 Kh6 Rb4 Kh5 Rb1"),
        ("underpromotion", "8/P7/7k/8/8/8/8/K7 w", "a8=N Kh5", "a8=Q Kh5"),
        ("excelsior", "K7/p7/8/8/8/8/7P/k7 w", "h4 a6 h5 a5 h6 a4 h7 a3 h8=Q", "h4 a6 h5 a5 h6 a4 h7 a3"),
        ("excelsior", "K7/p7/8/8/8/8/7P/7k b", "a5 h3 a4 h4 a3 h5 a2 h6 a1=Q", "a5 h3"),
    ],
)
def test_lines(standard, theme, fen, moves, other):
    def shows(line):
        position = standard.position(fen)
        for move in line.split():
            position = position.play(move)
        return position.ask(theme)

    assert shows(moves) and not shows(other)


@pytest.mark.parametrize(
    ("fen", "themes"),
    [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", {"quiet_key", "sacrificial_key"}),
        ("8/5P1k/5K2/8/8/8/8/8 w", {"underpromotion"}),
        ("7k/8/5K2/8/8/8/6R1/8 w", {"quiet_key"}),
        ("k7/1R6/1K6/8/8/8/8/8 w", {"quiet_key", "flight_giving_key"}),
    ],
)
def test_keys(standard, fen, themes):
    found = set(standard.position(fen).solve("#2", themes=True).themes)
    assert {name for name in found if not name.endswith("mate")} == themes


def test_a_key_may_be_sacrificed_en_passant(standard):
    solution = standard.position("7k/8/8/8/3p4/8/2P5/K7 w").solve("zc41", themes=True)
    assert "sacrificial_key" in solution.themes


@pytest.mark.sampled(4)
@pytest.mark.parametrize(
    ("pieces", "stipulation", "themes"),
    [
        ("White Ke6 Ra1 Black Ke8 Neutral Sh2", "#1", "pure_mate, mirror_mate"),
        ("White Kg6 Ga1 Sh6 Sf5 Black Kh8", "#1", "pure_mate, model_mate, ideal_mate"),
        ("White Ka1 Rb1 Ba7 Black Kh8 Pg7h7", "#1 Condition Patrouille", "pure_mate, model_mate"),
        ("White Kg6 Pb7 Black Kh8 Sa8", "x1 Condition AntiCirce", "underpromotion"),
        ("Black Kc4 Pd2e2", "h#2 Condition Volage Option NoWk", "none"),
        ("White Ka1 BPa2 Black Kh1", "ser-zg85", "underpromotion, excelsior"),
    ],
)
def test_fairy_problems(cli, write, pieces, stipulation, themes):
    problem = write(f"BeginProblem Pieces {pieces} Stipulation {stipulation} EndProblem", "problem.inp")
    assert f"Themes: {themes}\n" in cli("solve", problem, "--themes").out


def test_themes_hold_for_fairy_pieces():
    position = chesslogic.load("capablanca").position("k9/10/1K1A6/10/10/10/10/10 w")
    assert "ideal_mate" in position.solve("#1", themes=True).themes


def test_a_users_theme_is_named(cli, write):
    rules = write("use chess, themes\nlet pawn_mates = mate and last.mover == Pawn\n")
    result = cli("solve", "kbK5/pp6/1P6/8/8/8/8/R7 w", "#2", "--themes", "--rules", rules)
    assert "Themes: quiet_key, sacrificial_key, pawn_mates" in result.out
