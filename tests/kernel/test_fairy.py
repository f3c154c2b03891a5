import pytest
from support import EXHAUSTIVE, needs_data, table

import chesslogic

ROWS = table("fairy-moves.tsv")


@needs_data
@pytest.mark.parametrize("piece", table("pieces.tsv"), ids=lambda row: row["piece"])
@pytest.mark.sampled(4)
def test_moves_are_popeyes(piece):
    fairy = chesslogic.load("fairy")
    rows = [row for row in ROWS if row["piece"] == piece["piece"]]
    assert rows
    for row in rows[:: 1 if EXHAUSTIVE else 3]:
        moves = fairy.position(row["fen"]).legal_moves()
        assert {m.origin + m.target for m in moves if m.origin != m.target} == set(row["moves"].split()), row[
            "fen"
        ]
    assert fairy.position(f"White {piece['popeye_code']}d4").piece_at("d4") == ("white", piece["piece"])


def test_every_piece_has_a_description_and_a_picture_test():
    ruleset = chesslogic.load("fairy").context.ruleset
    texts = "".join(file.source.text for file in ruleset.program.files.values())
    fairies = list(ruleset.pieces.values())[6:]
    assert len(fairies) == 147
    assert [p.name for p in fairies if not p.details.get("about") or f"picture {p.name} " not in texts] == []
