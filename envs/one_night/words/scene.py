"""The table as a viewer would draw it: each card as it was last seen."""

from collections.abc import Mapping
from typing import Any

from hiddenroles.envs.core.events import Event, agent_name
from hiddenroles.envs.core.phrases import pick, viewer_name
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.envs.rendering.scene import Card, Scene, Tone

_TONES = {"village": Tone.GOOD, "wolves": Tone.EVIL, "tanner": Tone.NEUTRAL}


def _last_seen(view: list[Event]) -> dict[str, str | None]:
    seen: dict[str, str | None] = {}
    for event in view:
        if event["kind"] in ("dealt", "look", "reveal"):
            seen[event["place"]] = event["role"]
        elif event["kind"] in ("executed", "own_card"):
            seen[event["agent"]] = event["role"]
        elif event["kind"] == "swap":
            received = event["role"] or seen.get(event["place"])
            seen[event["place"]], seen[event["agent"]] = seen.get(event["agent"]), received
        elif event["kind"] == "switch":
            first, second = event["agents"]
            seen[first], seen[second] = seen.get(second), seen.get(first)
    return seen


def build_scene(view: list[Event], words: Wording, options: Mapping[str, Any]) -> Scene:
    language, players = words.language, options["players"]
    spares = words.cast.spares
    agents = [agent_name(seat) for seat in range(players)]
    cards = {place: Card(caption=place) for place in [*agents, *(f"spare_{i}" for i in range(spares))]}
    seen = _last_seen(view)
    for place, role in seen.items():
        if role is not None:
            cards[place].label, cards[place].tone = words.role(role), _TONES[words.cast.roles[role].side]
    stage, votes = "", {}
    for event in view:
        match event:
            case {"kind": "dealt", "place": place, "role": role} if seen[place] != role:
                cards[place].notes.append(pick(("dealt {}", "最初は{}"), language).format(words.role(role)))
            case {"kind": "awake", "agents": awake}:
                for agent in awake:
                    cards[agent].notes.append(pick(("woke at night", "夜に起きた"), language))
            case {"kind": "watch", "agents": awake} if view[0]["viewer"] != "all":  # which has the waking itself
                for agent in awake:
                    cards[agent].notes.append(pick(("woke with the wolves", "狼と起きた"), language))
            case {"kind": "masons", "agents": masons}:
                for agent in masons:
                    cards[agent].notes.append(pick(("woke as a mason", "共有者として起きた"), language))
            case {"kind": "switch", "agents": switched}:
                for agent in switched:
                    cards[agent].notes.append(pick(("switched", "入れ替えられた"), language))
            case {"kind": "hide" | "missing"}:
                for place in event.get("places") or [event["place"]]:
                    cards[place].stamp = pick(("hidden", "隠された"), language)
            case {"kind": "executed", "agent": agent}:
                cards[agent].stamp = pick(("executed", "処刑"), language)
            case {"kind": "ballot" | "vote", "agent": agent, "target": target}:
                votes[agents.index(agent)] = agents.index(target)
            case {"kind": "hour" | "lap" | "voting"}:
                stage = str(words.event(event)).strip("= ")
            case {"kind": "end", "ending": ending, "winners": winners}:
                stage = words.ending(ending)
                for agent in winners:
                    cards[agent].winner = True
    return Scene(
        title=words.title,
        subtitle=f"{viewer_name(view[0]['viewer'], language)} · {stage}",
        seats=list(cards.values())[:players],
        centre=list(cards.values())[players:],
        arrows=list(votes.items()),
        footer=pick(("Cards as last seen. Arrows are votes.", "カードは最後に見た時のもの。矢印は投票。"), language),
    )
