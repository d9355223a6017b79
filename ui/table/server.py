"""HTTP in front of a lobby. A seat's routes need its token, and the rest are the host's."""

import functools
import json
import threading

import segno
from flask import Blueprint, Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import GAMES, make_game
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.hosting.network import Site
from hiddenroles.ui.table.hosting.requests import RefusalError
from hiddenroles.ui.table.lobby import Lobby
from hiddenroles.ui.table.page import document
from hiddenroles.ui.table.parts import guide_to, has_table
from hiddenroles.ui.table.review import replay_page, review_of

MAX_REQUEST = 16 * 1024  # bytes
_REVIEWS_KEPT = 8

_FOR_PLAYING_ALONE = {f"host.{route}" for route in ("set_up", "deal", "tables", "deal_like", "leave")}
_SCRIPTS = ("calls.js", "picker.js", "play.js", "host.js", "start.js", "screens.js")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def seat_link(address: str, token: str) -> str:
    return f"{address}#{token}"


def host_link(address: str, lobby: Lobby, table: int | None = None) -> str:
    return f"{address}#host={lobby.host_key}" + ("" if table is None else f"&table={table}")


def _check_sender(site: Site) -> None:
    """Another site can reach us through the user's browser, under its own Host or with its own Origin."""
    host = request.headers.get("Host", "")
    if not site.answers_to(host):
        abort(403, f"the Host must be {site.name} or localhost")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "the Origin must be this server's own page")


def needs_no_key(lobby: Lobby, site: Site) -> bool:
    """Until somebody is invited, only the host can reach a server on loopback, and needs no key to play."""
    return site.is_local and not lobby.has_guests


def _has_key(lobby: Lobby) -> bool:
    return lobby.is_host(request.headers.get("Authorization", "").removeprefix("Bearer "))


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


def _host_routes(lobby: Lobby, site: Site, opening: Json) -> Blueprint:
    routes = Blueprint("host", __name__)

    @routes.before_request
    def check_key() -> None:
        if not (_has_key(lobby) or (request.endpoint in _FOR_PLAYING_ALONE and needs_no_key(lobby, site))):
            abort(403, "only the host can do that, from the link that the terminal shows")

    @routes.post("/set-up")
    def set_up() -> Json:
        return lobby.set_up(_body())

    @routes.post("/games")
    def deal() -> tuple[Json, int]:
        dealt = lobby.deal(_body())
        return dealt | ({"key": lobby.host_key} if dealt["shared"] else {}), 201  # which is needed from now on

    @routes.post("/games/<token>/again")
    def deal_like(token: str) -> tuple[Json, int]:
        return lobby.deal_again(lobby.table_of(token)), 201

    @routes.delete("/games/<token>")
    def leave(token: str) -> Json:
        lobby.close(lobby.table_of(token))
        return {}

    @routes.get("/tables")
    def tables() -> Json:
        return {"opening": opening, "tables": lobby.overviews() if _has_key(lobby) else []}

    @routes.get("/tables/<int:number>")
    def table(number: int) -> Json:
        address = request.host_url if site.is_local else site.address(lobby.port)  # a tunnel has its own port
        links = [seat_link(address, link["token"]) for link in lobby.overview(number)["links"]]
        codes = [segno.make_qr(link, error="m").png_data_uri(scale=6) for link in links]
        return lobby.about(number) | {"addresses": links, "codes": codes, "local": site.is_local}

    @routes.post("/tables/<int:number>/watch")
    def watch(number: int) -> Json:
        return lobby.watch(number)

    @routes.post("/tables/<int:number>/hand-over")
    def hand_over(number: int) -> Json:
        return lobby.hand_over(number, _body())

    @routes.post("/tables/<int:number>/again")
    def again(number: int) -> tuple[Json, int]:
        return lobby.deal_again(number), 201

    @routes.delete("/tables/<int:number>")
    def close(number: int) -> Json:
        lobby.close(number)
        return {}

    return routes


def _seat_routes(lobby: Lobby, site: Site) -> Blueprint:
    routes, reviews = Blueprint("seat", __name__, url_prefix="/games/<token>"), _Reviews()

    @routes.get("")
    def show(token: str) -> Json:
        return lobby.show(token) | {"hosting": _has_key(lobby) or needs_no_key(lobby, site)}

    @routes.post("/join")
    def join(token: str) -> Json:
        return lobby.join(token, _body())

    @routes.post("/move")
    def move(token: str) -> Json:
        return lobby.move(token, _body())

    @routes.post("/advance")
    def advance(token: str) -> Json:
        return lobby.advance(token, _body())

    @routes.post("/guess")
    def guess(token: str) -> Json:
        return lobby.guess(token, _body())

    @routes.get("/review")
    def review(token: str) -> Json:
        return reviews.of(lobby.replay(token))

    @routes.get("/record")
    def record(token: str) -> Response:
        return _download(lobby.record_line(token), "game.jsonl")

    @routes.get("/replay")
    def replay(token: str) -> Response:
        language = "ja" if request.args.get("language") == "ja" else "en"
        return _download(replay_page([reviews.of(lobby.replay(token))], language=language), "game.html")

    return routes


class _Reviews:
    """Everyone at a table asks for its review at the same moment, and its beliefs take up to seconds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[str, Json] = {}

    def of(self, record: GameRecord) -> Json:
        key = repr((record.checksum, record.game.id, record.game.options, record.people))
        with self._lock:
            if key not in self._kept:
                self._kept = dict([*self._kept.items()][1 - _REVIEWS_KEPT :]) | {key: review_of(record)}
            return self._kept[key]


def make_app(lobby: Lobby, opening: Json, site: Site | None = None) -> Flask:
    """`opening` is what the start screen begins with: a game, its options, a seat, a language and the people."""
    site = site or Site()
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(functools.partial(_check_sender, site))
    app.register_blueprint(_host_routes(lobby, site, opening))
    app.register_blueprint(_seat_routes(lobby, site))
    public = {"language": opening.get("language", "en"), "games": _games()}
    page = document(public, _SCRIPTS, ["play.css"], connects=True)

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

    return app
