"""The party, hands and shown weapons, the monster, the chase and the duel, as the viewer knows them."""

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.engine.tables import ALL_SEEING
from hiddenroles.envs.mastermind.cards import CARDS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.envs.mastermind.words.scene import FATES, KnownHands
from hiddenroles.envs.mastermind.words.wording import Wording
from hiddenroles.ui.table.board import TABLE, Board, Json, phrase

_SECRET = ("role", "gain", "drop", "secret_move", "confiscate", "suspect", "body", "hero", "closers", "lurks")
_EXECUTION = ("execution", "bound", "strike", "spared", "rescue", "left_behind")
_DRAMA = (*_EXECUTION, "reshuffle", "locked", "died", "obstacle", "setback", "duel", "coin")
_DRAMATIC_PHASES = ("door", "return", "summon", "hero", "obstacle")
_PHASES_BY_STEP = {
    "talk": ("discuss",),
    "plan": ("act", "instant", "consent"),
    "execution": ("debate", "vote", "offer", "strike_debate", "strike_vote", "mercy", "armour"),
    "card": ("card",),
    "move": ("untie", "door", "return", "obstacle_debate", "obstacle"),
    "chase": ("summon", "barrier", "tentacles", "hero"),
    "duel": ("back",),
}
_STEPS = {phase: step for step, phases in _PHASES_BY_STEP.items() for phase in phases}
_FINDINGS: dict[tuple[str, bool], Phrase] = {
    ("suspect", True): ("checked: guilty", "調査：黒幕側"),
    ("suspect", False): ("checked: clear", "調査：潔白"),
    ("body", True): ("seen alive", "生存を確認"),
    ("body", False): ("seen dead", "死亡を確認"),
}


class MastermindBoard(Board):
    def __init__(self, game: Game, viewer: str) -> None:
        super().__init__(game, viewer)
        self._options = game.options
        self._words = {language: Wording(self._options, language) for language in LANGUAGES}
        self._known = KnownHands()
        self._fates: dict[str, str | None] = {}
        self._victim: str | None = None

    def _statement(self, move: str) -> Phrase:
        return phrase(lambda language: self._words[language].statement(move))

    def _style(self, event: Event) -> str:
        kind = event["kind"]
        if kind in _SECRET:
            return "secret"
        return "drama" if kind in _DRAMA or (kind == "move" and event["phase"] in _DRAMATIC_PHASES) else "plain"

    def _apply(self, event: Event, line: Json | None) -> None:
        if line and (line["style"] == "drama" or event["kind"] == "exposed"):
            self.put(TABLE, news=line["text"])
        for follow in (self._follow_round, self._follow_cards, self._follow_fates, self._follow_chase):
            follow(event, line)

    def _follow_round(self, event: Event, line: Json | None) -> None:
        match event:
            case {"kind": "round", "round": number, "leader": leader} if line:
                self.put(TABLE, stage=line["text"], round=number, leader=leader)
                self.put_seats(plan=None, offer=None, target=None, face_down=None)
            case {"kind": "phase", "phase": phase}:
                self.put(TABLE, step=_STEPS[phase])
                if phase in ("discuss", "debate", "card"):
                    self.put_seats(face_down=None)
                if phase in ("strike_debate", "card"):
                    self.put_seats(target=None)
                if phase == "card":
                    self.put_seats(offer=None)
                if phase == "discuss":
                    self.put_seats(bubble=None)
                if phase == "act":  # last round's news has been there all through the talk
                    self.put(TABLE, news=None)
            case {"kind": "say", "agent": agent}:
                self.put(agent, bubble=line)
            case {"kind": "face_down", "agents": agents}:
                for agent in self.game.agents:
                    self.put(agent, face_down=agent in agents or None)
            case {"kind": "secret_move", "phase": "act", "agent": agent, "move": move}:
                self.put(agent, plan=move.split()[-1])
            case {"kind": "move" | "unsealed", "agent": agent, "move": move} if line:
                verb, last = move.split()[0], move.split()[-1]
                if verb in ("act", "offer", "vote"):
                    self.put(agent, **{{"act": "plan", "offer": "offer", "vote": "target"}[verb]: last})
                deed = phrase(lambda language: self._words[language].move(move))
                self.put(agent, bubble={"style": "deed", "text": deed})
            case {"kind": "end", "ending": ending, "winners": winners}:
                self.put(TABLE, step="end", stage=lexicon.ENDINGS[ending], news=None, leader=None)
                self.put_seats(bubble=None, plan=None, offer=None, target=None, face_down=None)
                for agent in winners:
                    self.put(agent, winner=True)

    def _follow_cards(self, event: Event, line: Json | None) -> None:
        self._known.see(event)
        if line or event["kind"] == "gain":
            for agent, hand in self._known.hands.items():
                self.put(agent, hand=sorted(hand.elements(), key=CARDS.index))
        match event:
            case {"kind": "role" | "reveal", "agent": agent, "role": role}:
                self.put(agent, card=role)
                if event["kind"] == "role":
                    self.put(agent, dealt=self.get(agent, "dealt", role))
            case {"kind": "holding", "agent": agent, "cards": count, "shown": shown}:
                self.put(agent, count=count, shown=shown)
            case {"kind": "decks"}:
                self.put(TABLE, decks={deck: event[deck] for deck in ("search", "hint", "weapon")})
            case {"kind": "suspect" | "body" as kind, "target": target} if self.viewer != ALL_SEEING:
                stale = (_FINDINGS[kind, True], _FINDINGS[kind, False])
                marks = [mark for mark in self.get(target, "marks", []) if mark not in stale]
                self.put(target, marks=[*marks, _FINDINGS[kind, event.get("guilty") or event.get("alive", False)]])

    def _seal_fate(self, agent: str, fate: str | None) -> None:
        self._fates[agent] = fate
        self.put(agent, status=FATES[fate] if fate else None, out=fate not in (None, "locked"))
        if fate not in (None, "locked"):  # what happens to its hand is now secret
            self.put(agent, count=None, shown=None, bubble=None, plan=None, face_down=None)

    def _follow_fates(self, event: Event, line: Json | None) -> None:
        match event:
            case {"kind": "round"}:
                self._victim = None
            case {"kind": "move", "move": "return", "agent": agent}:
                self._seal_fate(agent, None)
            case {"kind": "move", "phase": "door", "move": move} if move != "pass":
                for agent in [agent for agent, fate in self._fates.items() if fate == "locked"]:
                    self._seal_fate(agent, "bound" if agent == self._victim else None)
            case {"kind": "secret_move", "agent": agent, "move": "lurk"}:
                self._seal_fate(agent, "lurks")
            case {"kind": "exposed", "agent": agent}:
                self.put(agent, card="mastermind")
                self._seal_fate(agent, "exposed")
            case {"kind": "showdown", "mastermind": mastermind, "rival": rival}:
                self.put(mastermind, card="mastermind")
                for agent in self.game.agents:
                    self._seal_fate(agent, None if agent in (mastermind, rival) else "died")
            case {"kind": "reveal", "agent": agent, "alive": alive}:
                self._seal_fate(agent, None if alive else "died")
            case {"kind": kind} if kind in FATES:
                if kind == "bound":
                    self._victim = event["agent"]
                for agent in filter(None, event.get("agents") or [event["agent"]]):
                    if self._fates.get(agent) not in ("died", "lurks"):
                        self._seal_fate(agent, kind)

    def _follow_chase(self, event: Event, line: Json | None) -> None:
        chase, duel = self.get(TABLE, "chase"), self.get(TABLE, "duel")
        match event:
            case {"kind": "exposed"}:
                rooms, rounds = self._options["chase_rooms"], self._options["chase_rounds"]
                self.put(TABLE, chase={"rooms": rooms, "rounds_left": rounds, "setbacks": 0, "wounded": True})
            case {"kind": "chase"}:
                self.put(TABLE, chase={field: event[field] for field in chase})
            case {"kind": "setback"}:
                self.put(TABLE, chase=chase | {"setbacks": chase["setbacks"] + 1})
            case {"kind": "move", "move": "play heal"}:
                self.put(TABLE, chase=chase | {"wounded": False})
            case {"kind": "move", "move": "play redo"}:
                self.put(TABLE, chase=chase | {"rooms": min(chase["rooms"] + 1, self._options["chase_rooms"])})
            case {"kind": "move", "move": "use hero", "phase": "hero"}:
                self.put(TABLE, chase=chase | {"rooms": max(chase["rooms"] - 1, 0)})
            case {"kind": "showdown", "mastermind": mastermind, "rival": rival}:
                sides: list[Json] = [{"agent": agent, "weapons": [], "total": None} for agent in (rival, mastermind)]
                self.put(TABLE, step="duel", stage=("The showdown", "白黒つけよう"), news=None, duel=sides)
                self.put_seats(bubble=None, plan=None, face_down=None)
            case {"kind": "armed", "agent": agent, "card": card}:
                armed = [side | {"weapons": side["weapons"] + [card] * (side["agent"] == agent)} for side in duel]
                self.put(TABLE, duel=armed)
            case {"kind": "duel", "explorer": own, "mastermind": other}:
                self.put(TABLE, duel=[duel[0] | {"total": own}, duel[1] | {"total": other}])
