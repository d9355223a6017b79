"""Each card as the viewer last saw it, with claims, votes and executions."""

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.board import TABLE, Board, Json, phrase
from hiddenroles.ui.table.one_night.explaining import why_it_ended

_SECRET = ("dealt", "decline", "hide", "missing", "look", "awake", "watch", "masons", "swap", "switch", "own_card")
_DRAMA = ("no_execution", "executed", "shoot", "hold_fire")
_STEPS = {"hour": "night", "lap": "talk", "voting": "vote"}
_WITH_WOLVES: Phrase = ("woke with the wolves", "狼と一緒に起きた")
_MARKS: dict[str, Phrase] = {  # on each of the event's `agents`
    "awake": _WITH_WOLVES,
    "watch": _WITH_WOLVES,
    "masons": ("woke as a mason", "共有者として起きた"),
    "switch": ("switched", "入れ替えられた"),
}


class OneNightBoard(Board):
    def __init__(self, game: Game, viewer: str) -> None:
        super().__init__(game, viewer)
        self._words = {language: Wording(game.options, language) for language in LANGUAGES}
        self._hour = ""

    def _statement(self, move: str) -> Phrase:
        return phrase(lambda language: self._words[language].statement(move))

    def _style(self, event: Event) -> str:
        return "secret" if event["kind"] in _SECRET else "drama" if event["kind"] in _DRAMA else "plain"

    def _exchange(self, first: str, second: str) -> None:
        cards = self.get(first, "card"), self.get(second, "card")
        self.put(first, card=cards[1])
        self.put(second, card=cards[0])

    def _apply(self, event: Event, line: Json | None) -> None:
        if line and event["kind"] in _STEPS:
            self.put(TABLE, step=_STEPS[event["kind"]], stage=line["text"])
        elif line and line["style"] == "drama":
            self.put(TABLE, news=line["text"])
        if mark := _MARKS.get(event["kind"]):
            for agent in event["agents"]:
                self.put(agent, marks=list(dict.fromkeys([*self.get(agent, "marks", []), mark])))
        match event:
            case {"kind": "start"}:
                self.put(TABLE, step="night", stage=("The cards are dealt", "カードを配る"))
            case {"kind": "dealt", "place": place, "role": role}:
                self.put(place, card=role, dealt=role)
            case {"kind": "look" | "reveal", "place": place, "role": role}:
                self.put(place, card=role)
            case {"kind": "swap", "agent": agent, "place": place, "role": role}:
                self._exchange(agent, place)
                if role is not None:
                    self.put(agent, card=role)
                if self._hour == "zombie_draw":  # the one swap that brings an ability with it
                    self.put(agent, drawn=role)
            case {"kind": "hour", "hour": hour}:
                self._hour = hour
            case {"kind": "switch", "agents": [first, second]}:
                self._exchange(first, second)
            case {"kind": "own_card", "agent": agent, "role": role}:
                self.put(agent, card=role)
            case {"kind": "hide" | "missing"}:
                for place in event.get("places") or [event["place"]]:
                    self.put(place, status=("hidden", "隠された"), out=True)
            case {"kind": "say", "agent": agent, "move": move}:
                self.put(agent, bubble=line)
                if move.startswith("say role"):
                    self.put(agent, claim=move.split()[-1])
            case {"kind": "pass", "agent": agent} if not self.get(agent, "bubble"):
                self.put(agent, bubble={"style": "say", "text": ("…", "……")})
            case {"kind": "ballot" | "vote", "agent": agent, "target": target}:
                self.put(agent, target=target)
            case {"kind": "executed", "agent": agent, "role": role}:
                self.put(agent, card=role, status=self.get(agent, "status", ("executed", "処刑")), out=True)
            case {"kind": "shoot", "agent": agent, "target": target}:
                self.put(agent, shot=target)
                self.put(target, status=("shot", "道連れ"))
            case {"kind": "end", "ending": ending, "winners": winners}:
                stage = phrase(lambda language: self._words[language].ending(ending))
                why = list(why_it_ended(self.game, self.events))
                self.put(TABLE, step="end", stage=stage, news=None, why=why)
                self.explain(*why)
                for agent in winners:
                    self.put(agent, winner=True)
