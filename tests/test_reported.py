"""Inputs that the first release got wrong, with their right answers."""

import json

import pytest
from support import OUTSIDE, needs_data

LINES = (OUTSIDE / "reported.jsonl").read_text(encoding="utf-8").splitlines() if OUTSIDE else []


@needs_data
@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["about"])
def test_case(case, cli, write, tmp_path, monkeypatch):
    for name, text in case.get("files", {}).items():
        write(text, name)
    monkeypatch.chdir(tmp_path)
    status, out, err = cli(*case["args"])
    assert status == 0, out + err
    if case["answer"] is not None:
        assert out.splitlines()[-1] == case["answer"]
    if case.get("warns"):
        assert "warning" in out + err
