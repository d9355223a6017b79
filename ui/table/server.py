"""HTTP in front of a lobby, for a browser on this machine alone."""

import json
import re
import socket

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import GAMES, make_game
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lobby import Lobby, RefusalError
from hiddenroles.ui.table.page import document
from hiddenroles.ui.table.parts import guide_to, has_table
from hiddenroles.ui.table.review import replay_page, review_of

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 16 * 1024  # bytes

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")  # any port, for tunnels
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _check_sender() -> None:
    """Another site can reach loopback through the user's browser, under its own Host or with its own Origin."""
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "the Host must be 127.0.0.1 or localhost")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "the Origin must be this server's own page")


def _body() -> object:
    if not request.is_json:
        abort(415, "the request's Content-Type must be application/json")
    # A body of unstated length would be cut at the limit, not refused.
    if request.content_length is None:
        abort(411, "the request must state its Content-Length")
    if request.content_length > MAX_REQUEST:
        abort(413, f"the request is larger than the limit of {MAX_REQUEST // 1024} KB")
    try:
        return json.loads(request.get_data())
    except (ValueError, RecursionError):
        abort(400, "the request is not valid JSON")


def _download(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, mimetype="application/octet-stream")


def _games() -> list[Json]:
    """What the start screen shows of each game that has a table."""
    games = (make_game(name, {}) for name in GAMES)
    guides = (guide_to(game) for game in games if has_table(game))
    return [{"name": guide["game"], "title": guide["title"], "emblem": guide["emblem"]} for guide in guides]


def make_app(lobby: Lobby, opening: Json) -> Flask:
    """`opening` is what the start screen begins with: a game, its options, a seat and a language."""
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(_check_sender)
    page = document(opening | {"games": _games()}, ["picker.js", "play.js", "start.js"], ["play.css"], connects=True)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 400

    @app.errorhandler(InputError)
    def refuse_input(error: InputError) -> tuple[Json, int]:
        return {"error": str(error)}, error.status if isinstance(error, RefusalError) else 400

    @app.get("/")
    def home() -> bytes:
        return page

    @app.post("/set-up")
    def set_up() -> Json:
        return lobby.set_up(_body())

    @app.post("/games")
    def deal() -> tuple[Json, int]:
        return lobby.deal(_body()), 201

    @app.get("/games/<key>")
    def show(key: str) -> Json:
        return lobby.show(key)

    @app.delete("/games/<key>")
    def close(key: str) -> Json:
        lobby.close(key)
        return {}

    @app.post("/games/<key>/move")
    def move(key: str) -> Json:
        return lobby.move(key, _body())

    @app.post("/games/<key>/advance")
    def advance(key: str) -> Json:
        return lobby.advance(key, _body())

    @app.get("/games/<key>/review")
    def review(key: str) -> Json:
        return review_of(lobby.replay(key))

    @app.get("/games/<key>/record")
    def record(key: str) -> Response:
        return _download(lobby.record_line(key), "game.jsonl")

    @app.get("/games/<key>/replay")
    def replay(key: str) -> Response:
        language = "ja" if request.args.get("language") == "ja" else "en"
        return _download(replay_page([review_of(lobby.replay(key))], language=language), "game.html")

    return app


class _QuietHandler(WSGIRequestHandler):
    timeout = 60  # seconds; a connection that stalls gives its thread back

    def log(self, type: str, message: str, *args: object) -> None:
        """The terminal is kept for the address and for opponents' errors."""


def listen(app: Flask, port: int) -> BaseWSGIServer:
    """Port 0 takes any that is free."""
    try:  # Werkzeug would exit the process if it could not bind
        bound = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}, so choose another with --port: {error.strerror}") from None
    with bound:
        return make_server(LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=bound.fileno())
