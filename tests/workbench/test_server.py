import http.client
import json
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import urlsplit

import pytest

from chesslogic.api.board import solutions
from chesslogic.api.board.mixes import Choice


def request(address, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_it_answers_only_its_own_page_and_serves_only_its_own_files(workbench):
    address, path = workbench.address, workbench.path
    workbench.save("use chess")
    assert request(address, "GET", "/")[0] == 200
    assert request(address, "GET", "/", Host="example.test")[0] == 403
    assert request(address, "POST", "/api/board", "{}", Origin="http://example.test")[0] == 403
    assert request(address, "POST", "/api/board", "{}", Origin="null")[0] == 403
    assert request(address, "POST", "/api/board", "{}", Origin=address.rstrip("/"))[0] == 200
    assert request(address, "POST", "/api/ask", " " * 70_000)[0] == 413
    assert request(address, "POST", "/api/ask", "[]")[0] == 400
    for outside in ("/mine.rules", "/../app.py", "/%2e%2e/app.py", "/template.rules"):
        assert request(address, "GET", outside)[0] == 404
    board = path.with_name("board.fen")
    board.write_text("k7/8/8/8/8/8/8/K7 w")
    assert "error" in json.loads(request(address, "POST", "/api/board", json.dumps({"fen": str(board)}))[1])
    assert "no shipped rule set" in workbench.get("rules", {"game": str(path)})["error"]["message"]
    assert path.read_text() == "use chess"


def test_a_view_serves_as_the_next_request(workbench):
    workbench.save("use chess")
    view = workbench.get("board", {"fen": "start", "move": "e2e4"})
    kept = {name: view[name] for name in ("fen", "named", "line")}
    assert workbench.get("ask", kept | {"query": "last"})["rows"] == [
        {"text": "e2e4", "squares": ["e2", "e4"]}
    ]
    assert workbench.get("why", kept | {"from": "d2", "to": "d4"})["holds"]
    assert workbench.get("board", kept | {"edit": {"turn": True}})["turn"] == "white"
    assert "no longer fits" in workbench.get("board", {"fen": "8/8 w", "reloaded": True})["notice"]


def test_a_broken_file_is_followed_in_any_folder(workbench):
    deep = workbench.path.parent.parent / "x/y/deep.rules"
    workbench.write('use "../x/y/deep.rules"')
    workbench.until(lambda status: status["error"])
    deep.parent.mkdir(parents=True)
    workbench.write("use chess piece", deep)
    workbench.until(lambda status: status["error"]["place"]["file"].endswith("deep.rules"))
    workbench.write("use chess", deep)
    workbench.until(lambda status: not status["error"])
    assert "../x/y/deep.rules" in workbench.get("status")["rules"]["sources"]


def test_a_file_that_is_second_in_a_use_is_followed(workbench):
    zoo = workbench.path.with_name("zoo.rules")
    workbench.write('piece Zebra "Z" { goes if leap(2, 3) }', zoo)
    workbench.save('use chess, "zoo.rules"')
    workbench.write('piece Zebra "Z" { goes if leap(1, 3) }', zoo)
    workbench.until(lambda status: "leap(1, 3)" in status["rules"]["sources"]["zoo.rules"])
    workbench.save("use chess")


def test_a_runaway_piece_is_a_broken_save(workbench):
    runaway = "any(a + b + c == dx - 9 for a in 1..999, b in 1..999, c in 1..999)"
    workbench.write(workbench.template.replace("abs(dx) == 1", runaway))
    workbench.until(lambda status: status["error"])
    assert "limit" in workbench.get("status")["error"]["message"]
    workbench.save("use chess")


@pytest.mark.parametrize(("square", "mark"), [("a5", "d6"), ("d5", "-"), ("d7", "-")])
def test_an_edit_keeps_en_passant_unless_it_belies_the_last_move(workbench, square, mark):
    edit = {"piece": "Knight", "side": "black", "to": square}
    view = workbench.get("board", {"game": "chess", "fen": "7k/8/8/3pP3/8/8/8/K7 w - d6 0 9", "edit": edit})
    assert view["fen"].endswith(f" w - {mark} 0 9")


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("board", {"line": [1]}, "a line has"),
        ("board", {"line": {"moves": ["e2e5"]}}, "e2e5"),
        ("board", {"conditions": "circe"}, "a list of names"),
        ("board", {"edit": {"flag": "dark", "to": "e4"}}, "no piece on e4"),
        ("export", {"tree": {"moves": 1}}, "a tree has"),
        ("solve", {"stipulation": "#2", "solutions": "0"}, "from 1 to 99"),
        ("decode", {"bytes": "é"}, "Base64"),
        ("best", {"level": "best"}, "a level is one of"),
        ("solve", {"stipulation": "mate"}, "stipulation"),
    ],
)
def test_a_bad_request_gets_its_cause(workbench, route, body, message):
    assert message in workbench.get(route, {"game": "chess", **body})["error"]["message"]


def test_a_slow_query_holds_up_no_other_tab(workbench):
    slow = (
        "for a in squares, b in squares, c in squares if without(a, without(b, without(c, len(moves)))) < 0"
    )
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(workbench.get, "ask", {"game": "chess", "tab": "one", "query": slow})
        assert (
            workbench.get("ask", {"game": "chess", "tab": "two", "query": "1 + 1"})["rows"][0]["text"] == "2"
        )
        assert not waiting.done()
        while not wait([waiting], 0.2).done:
            workbench.get("stop", {"tab": "one", "route": "ask"})
        assert waiting.result()["error"]["message"] == "this was stopped"


def test_a_long_solution_is_written_down_to_the_mate(workbench):
    asked = {"game": "chess", "fen": "k7/8/1P6/2K5/8/8/8/8 w", "stipulation": "#6"}
    (twin,) = workbench.get("solve", asked)["twins"]
    assert twin["rows"][-1][-2]["text"].endswith("#")
    assert not twin["omission"]


def test_a_solution_that_is_cut_short_says_so_and_keeps_its_keys(monkeypatch):
    monkeypatch.setattr(solutions, "_MOST_ROWS", 3)
    choice = Choice(game="chess")
    problem = choice.load().position("kbK5/pp6/1P6/8/8/8/8/R7 w").problem("#2")
    twin = solutions.shown(choice, *solutions.solved(problem, 60, set_play=True))
    assert "stop short" in twin["omission"]
    assert twin["rows"][-1][1]["text"] == "Ra6!"
