import os
import random
import shutil
import subprocess
import sys
import tomllib

import pytest
from lark import Token, UnexpectedInput
from support import EXHAUSTIVE, ROOT

from chesslogic.language import library
from chesslogic.model.source import Source
from chesslogic.syntax import grammars
from chesslogic.syntax.grammars import parser, tables_of
from chesslogic.syntax.lalr import Failure, Parsed, Parser
from chesslogic.syntax.rules import parse_rules
from chesslogic.system import cache

SAMPLES = tomllib.loads((ROOT / "tests" / "syntax" / "samples.toml").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHESSLOGIC_CACHE", str(tmp_path))
    return tmp_path


def plain(part):
    if isinstance(part, str):
        return part.type, str(part), part.start_pos, part.end_pos
    place = part if isinstance(part, Parsed) else part.meta
    has_text = getattr(place, "start_pos", 0) != getattr(place, "end_pos", 0)
    return str(part.data), has_text and (place.start_pos, place.end_pos), list(map(plain, part.children))


def outcome(built, text):
    """The tree, or where the text stops fitting."""
    try:
        return plain(built.parse(text))
    except Failure as failure:
        return failure.at
    except UnexpectedInput as failure:
        token = getattr(failure, "token", None)
        return (
            len(text.rstrip()) if isinstance(token, Token) and token.type == "$END" else failure.pos_in_stream
        )


@pytest.mark.parametrize(("grammar", "start"), [(g, start) for g in SAMPLES for start in SAMPLES[g]])
def test_saved_tables_read_and_refuse_as_lark_does(grammar, start):
    cache.save("tables", tables_of(grammar, start))
    ours, larks, chance = Parser(cache.load("tables")), parser(grammar, start), random.Random(1)
    samples = SAMPLES[grammar][start]
    texts = [*samples["accept"], *(text for text in samples["reject"].values() if text is not False)]
    for first, second in (chance.choices(texts, k=2) for _ in range(2000 if EXHAUSTIVE else 60)):
        texts.append(first[: chance.randint(0, len(first))] + second[chance.randint(0, len(second)) :])
    for text in texts:
        assert outcome(ours, text) == outcome(larks, text), text


def test_shipped_files_are_read_as_lark_reads_them_and_saved_whole():
    ours, larks = Parser(tables_of("rules", "file")), parser("rules", "file")
    for path in sorted((ROOT / "rules").rglob("*.rules"))[:: 1 if EXHAUSTIVE else 8]:
        source = Source("same name.rules", path.read_text(encoding="utf-8"))
        assert outcome(ours, source.text) == outcome(larks, source.text)
        library.statements.__wrapped__(source)
        assert library.statements.__wrapped__(source) == parse_rules(source)


def test_tables_are_made_anew_for_an_edited_grammar(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "grammar" / "tables", tmp_path / "tables")
    (tmp_path / "fen.lark").write_text('rank: NAME "if" NAME\nNAME: /[a-z]+/\n%ignore " "')
    monkeypatch.setattr(grammars, "shipped", lambda folder: tmp_path)
    monkeypatch.setattr(grammars, "parser", parser.__wrapped__)
    assert Parser(tables_of("fen", "rank")).parse("a if b").children == ["a", "b"]


def test_a_value_too_deep_to_save_is_still_given():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert cache.kept("deep", lambda: deep) is deep


def test_a_damaged_cache_is_rebuilt(folder):
    def check():
        command = [sys.executable, "-m", "chesslogic", "check", ROOT / "examples" / "check.txt"]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ)
        return result.returncode, result.stdout, result.stderr

    assert check() == check() == (0, "R Check\n", "")
    entries = list(folder.iterdir())
    assert entries
    for path in entries:
        os.truncate(path, 40)
    assert check() == (0, "R Check\n", "")
    assert all(path.stat().st_size > 40 for path in entries)
