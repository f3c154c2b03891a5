"""Write tables/ anew for each grammar that has been edited: `python grammar/write_tables.py`."""

import json
import tomllib
from pathlib import Path

from chesslogic.syntax.grammars import made_tables, shipped_tables

HERE = Path(__file__).parent
SAMPLES = tomllib.loads((HERE.parent / "tests" / "syntax" / "samples.toml").read_text(encoding="utf-8"))

for grammar, starts in SAMPLES.items():
    for start in starts:
        if not shipped_tables(grammar, start):
            text = json.dumps(made_tables(grammar, start), separators=(",", ":"))
            (HERE / "tables" / f"{grammar}.{start}.json").write_text(f"{text}\n", encoding="utf-8")
