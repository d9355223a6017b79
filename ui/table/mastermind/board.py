"""The party, hands and shown weapons, the monster, the chase and the duel, as the viewer knows them."""

from collections import defaultdict

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.engine.tables import ALL_SEEING
from hiddenroles.envs.mastermind.cards import CARDS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.envs.mastermind.words.scene import FATES, KnownHands
from hiddenroles.envs.mastermind.words.wording import Wording
from hiddenroles.ui.table.board import TABLE, Board, Json, filled, phrase
from hiddenroles.ui.table.mastermind.explaining import Commentary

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
_FINDINGS: dict[tuple[str, bool], Phrase] = {  # dated, since a seat can change sides, or die
    ("suspect", True): ("guilty in round {round}", "第{round}ラウンド：黒幕側"),
    ("suspect", False): ("clear in round {round}", "第{round}ラウンド：潔白"),
    ("body", True): ("alive in round {round}", "第{round}ラウンド：生存"),
    ("body", False): ("seen dead", "死亡を確認"),
}
_STAMPS: dict[str, Phrase] = FATES | {"untied": ("untied", "縄なし")}
_NOTICES: dict[str, Phrase] = {  # to a seat that is out of the party
    "died": (
        "You are dead, but still win if your side does. Watch who lies: in a duel, you will choose whom to back.",
        "あなたは死にましたが、陣営が勝てば勝ちです。サシになったら味方する側を選ぶので、成り行きを見守りましょう。",
    ),
    "lurks": (
        "You are playing dead. You win when the monster arrives, unless an explorer checks your body first.",
        "死んだフリをしています。探索者に生死を調べられないまま怪物が来れば、あなたの勝ちです。",
    ),
    "exposed": (
        "You are fleeing. Each round you may play two of your own cards to hold the party back.",
        "逃走中です。毎ラウンド、黒幕カードを2枚まで使って一行を足止めできます。",
    ),
}


class MastermindBoard(Board):
    def __init__(self, game: Game, viewer: str) -> None:
        super().__init__(game, viewer)
        self._options = game.options
        self._words = {language: Wording(self._options, language) for language in LANGUAGES}
        self._known = KnownHands()
        self._fates: dict[str, str | None] = {}
        self._victim: str | None = None
        self._untied = False  # as far as the viewer knows
        self._findings: dict[str, dict[str, Phrase]] = defaultdict(dict)  # by seat, then kind of event
        self._commentary = Commentary(game)

    def _statement(self, move: str) -> Phrase:
        return phrase(lambda language: self._words[language].statement(move))

    def _deed(self, move: str) -> Phrase:
        return phrase(lambda language: self._words[language].move(move))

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
        self._follow_findings(event)
        self.explain(*self._commentary.notes_on(event))
        if event["kind"] == "end":
            why = list(self._commentary.why_it_ended(event, self._known))
            self.put(TABLE, why=why)
            self.explain(*why)

    def _follow_round(self, event: Event, line: Json | None) -> None:
        match event:
            case {"kind": "round", "round": number, "leader": leader} if line:
                self.put(TABLE, stage=line["text"], round=number, leader=leader)
                self.put_seats(plan=None, offer=None, target=None, face_down=None, bubble=None)
            case {"kind": "phase", "phase": phase}:
                self.put(TABLE, step=_STEPS[phase])
                if phase not in ("act", "instant", "consent"):  # they have been turned over
                    self.put_seats(face_down=None)
                if phase in ("strike_debate", "card"):
                    self.put_seats(target=None)
                if phase == "card":
                    self.put_seats(offer=None)
                if phase == "debate":  # an execution cancels them
                    self.put_seats(plan=None)
                if phase == "discuss":
                    self.put_seats(bubble=None)
                if phase == "act":  # last round's news has been there all through the talk
                    self.put(TABLE, news=None)
            case {"kind": "move", "phase": "door" | "obstacle", "move": move} if move != "pass" and line:
                self.put(TABLE, news=line["text"])
                self.put(event["agent"], bubble={"style": "deed", "text": self._deed(move)})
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
                self.put(agent, bubble={"style": "deed", "text": self._deed(move)})
            case {"kind": "end", "ending": ending, "winners": winners}:
                self.put(TABLE, step="end", stage=lexicon.ENDINGS[ending], news=None, leader=None)
                self.put(TABLE, round=None, chase=None)  # no countdown is running
                self.put_seats(bubble=None, plan=None, offer=None, target=None, face_down=None, notice=None)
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
                if event["kind"] == "role" and not self.get(TABLE, "round"):  # the opening hand can convert a seat
                    self.put(agent, dealt=role)
            case {"kind": "holding", "agent": agent, "cards": count, "shown": shown}:
                self.put(agent, count=count, shown=shown)
            case {"kind": "decks"}:
                self.put(TABLE, decks={deck: event[deck] for deck in ("search", "hint", "weapon")})

    def _follow_findings(self, event: Event) -> None:
        match event:
            case {"kind": "suspect" | "body" as kind, "target": agent} if self.viewer != ALL_SEEING:
                found = _FINDINGS[kind, event.get("guilty") or event.get("alive", False)]
                self._findings[agent][kind] = filled(found, round=self.get(TABLE, "round"))
            case {"kind": "hero", "target": agent, "hit": True}:
                self._findings[agent].pop("suspect", None)
            case {"kind": "died", "agent": agent} | {"kind": "move", "move": "return", "agent": agent}:
                self._findings[agent].pop("body", None)
            case {"kind": "exposed" | "reveal", "agent": agent} | {"kind": "showdown", "mastermind": agent}:
                self._findings[agent].clear()
            case _:
                return
        self.put(agent, marks=[*self._findings[agent].values()] or None)

    def _seal_fate(self, agent: str, fate: str | None) -> None:
        self._fates[agent] = fate
        self.put(agent, status=_STAMPS[fate] if fate else None, out=fate not in (None, "locked"))
        if agent == self.viewer:
            self.put(agent, notice=_NOTICES.get(fate or ""), gone=fate in ("died", "lurks") or None)
        if fate not in (None, "locked"):  # what happens to its hand is now secret
            self.put(agent, count=None, shown=None, bubble=None, plan=None, face_down=None)

    def _follow_fates(self, event: Event, line: Json | None) -> None:
        match event:
            case {"kind": "round"}:
                self._victim, self._untied = None, False
            case {"kind": "move", "move": "return", "agent": agent}:
                self._seal_fate(agent, None)
            case {"kind": "rescue"} | {"kind": "secret_move", "phase": "untie"} if event.get("move") != "pass":
                self._untied = True
                if self._victim and self._fates[self._victim] == "bound":
                    self._seal_fate(self._victim, "untied")
            case {"kind": "body", "target": agent, "alive": alive} if not alive or self._fates[agent] == "left_behind":
                self._seal_fate(agent, "lurks" if alive else "died")
            case {"kind": "move", "phase": "door", "move": move} if move != "pass":
                for agent in [agent for agent, fate in self._fates.items() if fate == "locked"]:
                    self._seal_fate(agent, None if agent != self._victim else "untied" if self._untied else "bound")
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
                self.put(TABLE, leader=None, chase=None)
                self.put_seats(bubble=None, plan=None, face_down=None)
            case {"kind": "armed", "agent": agent, "card": card}:
                row = "weapons" if duel[0]["total"] is None else "tie_breakers"  # which add to no total
                armed = [side | {row: side.get(row, []) + [card] * (side["agent"] == agent)} for side in duel]
                self.put(TABLE, duel=armed)
            case {"kind": "duel", "explorer": own, "mastermind": other}:
                self.put(TABLE, duel=[duel[0] | {"total": own}, duel[1] | {"total": other}])
