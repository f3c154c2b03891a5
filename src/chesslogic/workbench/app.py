"""The web application: its own assets, and a JSON interface for pages of its own origin alone."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from chesslogic.api.board.mixes import Choice, on_offer
from chesslogic.api.editing.drafts import styled
from chesslogic.model.errors import ChessLogicError, RuleError
from chesslogic.workbench import analysis, pgn, views
from chesslogic.workbench.places import Json, error_of
from chesslogic.workbench.session import WatchedRules

_MOST_BYTES, _MOST_GAME_BYTES = 64_000, 8_000_000
_WITH_GAMES = ("decode", "import", "export", "tree")
_WAITING_SECONDS = 3
ASSETS = Path(__file__).parent / "assets"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
View = Callable[[Choice, Json], Json]
_BOARD_SECONDS = 16
_AT_BOARD: dict[str, View] = {
    "board": views.board_view,
    "why": views.why_view,
    "rules": views.rules_view,
    "export": pgn.export_view,
    "tree": pgn.tree_view,
}
"""By route. These take turns in one worker, which keeps the positions that it has seen."""
_APART: dict[str, tuple[View, float]] = {
    "ask": (views.ask_view, 8),
    "best": (analysis.best_view, 64),
    "solve": (analysis.solve_view, 64),
    "compose": (analysis.compose_view, 64),
    "retract": (analysis.retract_view, 32),
    "ending": (analysis.ending_view, 600),
    "import": (pgn.import_view, 64),
}
"""What may be slow, with its seconds. A tab's new request takes the place of its last to that route."""
_WITHOUT_RULES = ("stop", "catalogue", "highlight", "decode")


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": {"message": message}}, status)


async def _respond(session: WatchedRules, route: str, request: Request) -> Response:
    body, most = bytearray(), _MOST_GAME_BYTES if route in _WITH_GAMES else _MOST_BYTES
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            return _refusal(413, f"a request may have {most:,} bytes at most")
    try:
        asked = json.loads(body)
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict) or not isinstance(asked.get("edit", {}), dict):
        return _refusal(400, "a request is a JSON object")
    if route not in _WITHOUT_RULES and not (asked.get("game") or session.choice.own):
        return _refusal(409, "no rules have loaded yet")
    try:
        content = await _answer(session, route, asked)
    except ChessLogicError as error:
        content = {"error": error_of(error)}
    # Escaped, since a text that was sent may hold half a character.
    return Response(json.dumps(content), media_type="application/json")


async def _answer(session: WatchedRules, route: str, asked: Json) -> Json:
    if route == "stop":
        session.pool.stop(_asker(asked, str(asked.get("route"))))
        return {}
    if route == "catalogue":
        return await asyncio.to_thread(on_offer)
    if route == "decode":
        return await asyncio.to_thread(pgn.decoded, asked)
    if route == "highlight":
        return {"spans": await asyncio.to_thread(styled, str(asked.get("text", "")))}
    game, conditions = str(asked.get("game") or ""), asked.get("conditions") or []
    if not isinstance(conditions, list):
        raise RuleError("conditions are a list of names")
    choice = Choice(session.choice.own, game, tuple(map(str, conditions)))
    if route in _AT_BOARD:
        return await session.board.run(partial(_AT_BOARD[route], choice, asked), _BOARD_SECONDS)
    view, seconds = _APART[route]
    return await session.pool.run(partial(view, choice, asked), seconds, _asker(asked, route))


def _asker(asked: Json, route: str) -> tuple[str, str] | None:
    return (str(asked["tab"]), route) if asked.get("tab") else None


def application(session: WatchedRules, port: int) -> Starlette:
    hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
    origins = {None, *(f"http://{host}" for host in hosts)}

    async def guard(request: Request, following: RequestResponseEndpoint) -> Response:
        """The Host check defeats DNS rebinding, and the Origin check other sites' scripts."""
        if request.headers.get("host") not in hosts or request.headers.get("origin") not in origins:
            return _refusal(403, "the workbench answers only its own page")
        response = await following(request)
        response.headers.update(_HEADERS)
        return response

    async def status(request: Request) -> Response:
        """What a tab says that it has already is not sent again. It may ask to `wait` a little for news."""
        known = request.query_params
        if "wait" in known and known.get("version") == str(session.status["version"]):
            with suppress(TimeoutError):
                await asyncio.wait_for(session.news(), _WAITING_SECONDS)
        current = session.status
        if known.get("version") == str(current["version"]):
            return JSONResponse({"version": current["version"]})
        has_rules = known.get("loaded") == str(current["loaded"])
        return JSONResponse(current | {"rules": None} if has_rules else current)

    def asset(path: Path) -> Route:
        async def content(_: Request) -> Response:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

        return Route("/" if path.name == "index.html" else f"/{path.name}", content)

    routes = [Route("/api/status", status), *(asset(f) for f in ASSETS.iterdir() if f.suffix in _TYPES)]
    for route in (*_AT_BOARD, *_APART, *_WITHOUT_RULES):
        routes.append(Route(f"/api/{route}", partial(_respond, session, route), methods=["POST"]))
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])
