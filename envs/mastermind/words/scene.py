"""The table as a viewer would draw it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from hiddenroles.envs.core.events import Event, agent_name
from hiddenroles.envs.core.phrases import Phrase, listing, pick, viewer_name
from hiddenroles.envs.mastermind.cards import WEAPONS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.envs.mastermind.words.wording import Wording
from hiddenroles.envs.rendering.scene import Card, Scene, Tone

_TONES = {"explorer": Tone.GOOD, "mastermind": Tone.EVIL, "convert": Tone.NEUTRAL}
FATES: dict[str, Phrase] = {
    "bound": ("bound", "拘束"),
    "locked": ("locked in", "閉じ込め"),
    "left_behind": ("left behind", "置き去り"),
    "died": ("dead", "死亡"),
    "lurks": ("playing dead", "死んだフリ"),
    "exposed": ("fleeing", "逃走中"),
}


class KnownHands:
    """The hands of the seats whose draws a viewer has seen, followed event by event."""

    def __init__(self) -> None:
        self.hands: dict[str, Counter[str]] = defaultdict(Counter)
        self._outside: set[str] = set()
        self._roles: dict[str, str] = {}

    def see(self, event: Event) -> None:
        hands = self.hands
        lost: tuple[str, str] | None = None
        match event:
            case {"kind": "role", "agent": agent, "role": role}:
                self._roles[agent] = role
            case {"kind": "gain", "agent": agent, "card": card}:
                hands[agent][card] += 1
            case {"kind": "drop" | "strike", "agent": agent, "card": card}:
                lost = agent, card
            case {"kind": "spared" | "confiscate", "target": agent, "card": str(card)}:
                lost = agent, card
            case {"kind": "hero", "target": agent, "hit": True}:
                lost = agent, "true_mastermind"
            case {"kind": "move", "agent": agent, "move": "return"}:
                self._outside.discard(agent)
            case {"kind": "move" | "secret_move", "agent": agent, "move": move}:
                lost = (agent, move.split()[1]) if move.startswith(("play", "use", "give")) else None
            case {"kind": "bound" | "left_behind" | "died"}:
                self._outside.update(event.get("agents") or [event["agent"]])
            case {"kind": "reshuffle"}:
                for agent in hands.keys() - self._outside:
                    hands[agent] = Counter(["true_mastermind"] if self._roles[agent] == "convert" else [])
        if lost and lost[0] in hands:
            hands[lost[0]][lost[1]] -= 1


def known_hands(view: list[Event]) -> dict[str, Counter[str]]:
    known = KnownHands()
    for event in view:
        known.see(event)
    return {agent: +hand for agent, hand in known.hands.items()}


def _seats(view: list[Event], words: Wording, players: int) -> dict[str, Card]:
    language = words.language
    seats = {agent_name(seat): Card(caption=agent_name(seat)) for seat in range(players)}
    fates: dict[str, str] = {}
    roles: dict[str, str] = {}
    for event in view:
        match event:
            case {"kind": "role" | "reveal", "agent": agent, "role": role}:
                roles[agent] = role
                if event["kind"] == "reveal":
                    fates[agent] = "" if event["alive"] else "died"
            case {"kind": "showdown", "mastermind": agent}:
                roles[agent], fates[agent] = "mastermind", ""
            case {"kind": "holding", "agent": agent, "cards": size, "shown": shown}:
                seats[agent].caption = pick(("{} · {} cards", "{}・{}枚"), language).format(agent, size)
                seats[agent].notes = [
                    pick(("shows ", "公開："), language) + listing(map(words.card, shown), language)
                ] * bool(shown)
            case {"kind": "move", "move": move, "phase": "door" | "return"} if move != "pass":
                fates = {agent: fate for agent, fate in fates.items() if fate not in ("locked", "bound")}
            case {"kind": "secret_move", "agent": agent, "move": "lurk"}:
                fates[agent] = "lurks"
            case {"kind": "end", "winners": winners}:
                for agent in winners:
                    seats[agent].winner = True
            case {"kind": kind} if kind in FATES:
                for agent in filter(None, event.get("agents") or [event["agent"]]):
                    if kind == "exposed":
                        roles[agent] = "mastermind"
                    if kind == "exposed" or fates.get(agent) not in ("died", "lurks"):
                        fates[agent] = kind
                    if kind != "locked":
                        seats[agent].caption, seats[agent].notes = agent, []
    for agent, role in roles.items():
        seats[agent].label, seats[agent].tone = pick(lexicon.ROLES[role], language), _TONES[role]
    for agent, fate in fates.items():
        seats[agent].stamp = pick(FATES[fate], language) if fate else ""
    for agent, hand in known_hands(view).items():
        held = sorted(hand.keys() - {"bluff"}, key=lambda card: (card not in WEAPONS, card))
        names = [words.card(card) + (f" ×{hand[card]}" if hand[card] > 1 else "") for card in held]
        seats[agent].notes += [listing(names, language)] * bool(names)
    return seats


def build_scene(view: list[Event], words: Wording, options: Mapping[str, Any]) -> Scene:
    language, latest = words.language, {event["kind"]: event for event in view}
    seats = _seats(view, words, options["players"])
    round_number = latest["round"]["round"]
    if "exposed" in latest:
        chase = latest.get("chase", {"rooms": options["chase_rooms"], "rounds_left": options["chase_rounds"]})
        clock = Card(str(chase["rooms"]), Tone.EVIL, pick(("rooms away", "黒幕まで"), language))
        left = chase["rounds_left"]
    else:
        left = options["max_rounds"] - round_number
        clock = Card(f"{round_number} / {options['max_rounds']}", Tone.EVIL, pick(("the monster", "怪物"), language))
    clock.notes = [pick(("{} round(s) left", "残り{}ラウンド"), language).format(left)]
    decks = latest["decks"]
    deck = Card(str(decks["search"]), caption=pick(("search deck", "探索山札"), language))
    deck.notes = [
        pick(note, language).format(**decks)
        for note in (("{hint} hint(s)", "ヒント{hint}枚"), ("{weapon} weapon(s)", "武器{weapon}枚"))
    ]
    this_round = view[view.index(latest["round"]) :]
    votes = [
        (event["agent"], event["move"].split()[1])
        for event in this_round
        if event["kind"] == "unsealed" and event["phase"] == "vote"
    ]
    stage = (
        pick(lexicon.ENDINGS[latest["end"]["ending"]], language)
        if "end" in latest
        else str(words.event(latest["round"])).strip("= ")
    )
    return Scene(
        title=words.title,
        subtitle=f"{viewer_name(view[0]['viewer'], language)} · {stage}",
        seats=list(seats.values()),
        centre=[clock, deck],
        arrows=[(list(seats).index(voter), list(seats).index(target)) for voter, target in votes],
        footer=pick(
            ("Hands leave out bluffs. Arrows are this round's votes.", "手札は白札を除く。矢印は今回の投票。"), language
        ),
    )
