import pytest

from chesslogic.runtime.engine import Engine

WRONG = '''board 3 x 3
piece Wazir "W" { goes if abs(dx) + abs(dy) == 1 }
test "corner" {
  picture """
    . . .
    * * .
    @W . .
  """
}
test "fine" { position "3/3/W2 w" moves "Wa2 Wb1" }
'''


def test_a_failure_draws_expected_against_actual(cli, write):
    status, out, _ = cli("test", write(WRONG))
    assert status == 1
    assert out.splitlines()[0].endswith('mine.rules:4:3: test "corner" failed')
    assert out.splitlines()[1:] == [
        "  expected but not possible: b2; possible but not expected: b1",
        "    expected               actual (solver)",
        " 3  .  .  .             3  .  .  .",
        " 2  *  *  .             2  *  .  .",
        " 1 @W  .  .             1 @W  *  .",
        "    a  b  c                a  b  c",
        "",
        "1 passed, 1 failed",
    ]


@pytest.mark.parametrize(
    ("steps", "failure"),
    [
        ('legal "e5"', "e5 is illegal"),
        ('illegal "e4"', "expected illegal, got legal"),
        ('illegal "e5" because "pinned"', "expected the reason"),
        ('illegal "Sf3"', "not a move"),
        ("check", "expected check, got no check"),
        ('moves from g1 "Nf3"', "possible but not expected: g1h3"),
        ('attackers f3 "g1"', "got e2 g1 g2"),
        ('after "e4" is "start"', "after e4: expected"),
        ('outcome "1-0"', "expected 1-0, got *"),
        ("perft 2 = 401", "expected 401, got 400"),
        ("perft 30 = 20", "depth 3 already has"),
        ('expect "check"', "expected True, got False"),
        ('expect "chek"', "did you mean 'check'"),
        ('play "e4"', "asserts nothing"),
        ('position "8/8" check', "2 ranks"),
    ],
)
def test_every_step_can_fail(cli, write, steps, failure):
    status, out, _ = cli("test", write(f'use chess test "t" {{ {steps} }}'))
    assert status == 1
    assert failure in out


def test_the_engine_is_asked_too(cli, write, monkeypatch):
    monkeypatch.setattr(Engine, "in_check", lambda *_: True)
    assert "from the engine" in cli("test", write('use chess test "t" { no check }')).out


def test_the_pytest_plugin(pytester):
    pytester.makefile(".rules", mine=WRONG, shared="let a = 1")
    result = pytester.runpytest_subprocess("-p", "no:xdist")
    result.assert_outcomes(passed=1, failed=1)
    assert "expected but not possible: b2" in result.stdout.str()


def test_the_plugin_leaves_other_tools_files_alone_unless_they_are_named(pytester):
    pytester.makefile(".rules", udev='ACTION=="add", MODE="0666"', mine='use chess test "t" { no check }')
    pytester.runpytest_subprocess("-p", "no:xdist").assert_outcomes(passed=1)
    pytester.makefile(".rules", typo='use chess\npeice X "X" { goes if dx == 1 }')
    result = pytester.runpytest_subprocess("-p", "no:xdist", ".")
    result.assert_outcomes(errors=1)
    assert "did you mean 'piece'" in result.stdout.str()
    pytester.runpytest_subprocess("-p", "no:xdist", "udev.rules").assert_outcomes(errors=1)
