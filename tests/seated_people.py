"""People at a play server, who use its routes as their pages do."""

from browsing import host_of
from hiddenroles.envs.engine.tables import Tables


class Guest:
    """Holds one seat's link, and keeps every position that it is sent."""

    def __init__(self, app, token):
        self.client, self.token, self.path = app.test_client(), token, f"/games/{token}"
        self.reload()

    def reload(self):
        self.about = self.client.get(self.path).json
        self.frames, self.positions = [], []
        return self._take(self.about)

    def _take(self, position):
        self.position = position
        self.positions.append(position)
        self.frames += position["frames"]
        return position

    def post(self, route, status=200, **body):
        response = self.client.post(f"{self.path}/{route}", json=body)
        assert response.status_code == status, response.json
        return response.json

    def poll(self):
        return self._take(self.post("advance", seen=len(self.frames)))

    @property
    def moves(self):
        return [choice[0] for choice in (self.position["question"] or [None, []])[1]]

    def move(self, move=None, **more):
        """The last choice is to pass, where one may."""
        request = {"turn": self.position["turn"], "move": move or self.moves[-1], "seen": len(self.frames)}
        return self._take(self.post("move", **request | more))


def seat_guests(app, game, people, *, options=None, join=True, **settings):
    """Returns the host's path to a new table, and its guests."""
    host = host_of(app)
    dealt = host.post("/games", json={"game": game, "options": options or {}, "people": people} | settings).json
    table = f"/tables/{dealt['table']}"
    guests = [Guest(app, link["token"]) for link in host.post(f"{table}/watch").json["links"]]
    for number, guest in enumerate(guests if join else ()):
        guest.post("join", name=f"Guest {number}")
    return table, guests


def play_on(guests, choose=lambda guest: None, *, moves=5000, **more):
    """Each in turn answers if it is asked, until the game is over or that many moves have been made."""
    for _ in range(5000):
        for guest in guests:
            if moves and guest.poll()["question"]:
                guest.move(choose(guest), **more)
                moves -= 1
        if not moves or all(guest.position["over"] for guest in guests):
            return
    raise AssertionError("the game is stuck")


def stage(monkeypatch, deal):
    """Every game gets this deal."""

    def start(tables, rows, seed, numbers, configs=None):
        tables.deal(rows, seed, numbers, tables.game.staged(deal))
        Tables.move(tables, rows, rows - 1)

    monkeypatch.setattr(Tables, "start", start)
