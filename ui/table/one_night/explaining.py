"""Why a game ended as it did, and what was true when something false was said."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase, listing
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.board import filled, joined, narrated, phrase
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_WHY, _TRUTH = _TEXTS["why"], _TEXTS["truth"]
_NIGHT = ("look", "swap", "switch", "awake", "watch", "masons", "own_card", "hide", "decline")


class _Ending:
    """What any view of a finished game shows."""

    def __init__(self, game: Game, view: Sequence[Event]) -> None:
        self._words = {language: Wording(game.options, language) for language in LANGUAGES}
        roles = self._words["en"].cast.roles
        self.cards = {event["place"]: event["role"] for event in view if event["kind"] == "reveal"}
        self.votes = {event["agent"]: event["target"] for event in view if event["kind"] == "vote"}
        self.dead = [event["agent"] for event in view if event["kind"] == "executed"]
        self.wolves = [agent for agent in game.agents if roles[self.cards[agent]].wolf]
        self.tanners = [agent for agent in self.dead if roles[self.cards[agent]].side == "tanner"]

    def role(self, role: str) -> Phrase:
        return phrase(lambda language: self._words[language].role(role))

    def holding(self, agents: Sequence[str]) -> Phrase:
        """The seats, each with its last card."""
        forms = {"en": "{} ({})", "ja": "{}（{}）"}
        return phrase(
            lambda language: listing(
                (forms[language].format(agent, self._words[language].role(self.cards[agent])) for agent in agents),
                language,
            )
        )


def why_it_ended(game: Game, view: Sequence[Event]) -> Iterator[Phrase]:
    """The vote, any shots, and the rule that decided. `view` ends with the `end` event."""
    end, ending, winners = _Ending(game, view), view[-1]["ending"], view[-1]["winners"]
    tally = Counter(end.votes.values())
    most = max(tally.values())
    if voted_out := [agent for agent in end.dead if tally[agent] == most]:
        yield filled(_WHY["tied" if voted_out[1:] else "voted"], who=end.holding(voted_out), votes=most)
    else:
        yield filled(_WHY["scattered"])
    for event in view:
        if event["kind"] in ("shoot", "hold_fire"):
            target = end.holding([event["target"]] if "target" in event else [])
            yield filled(_WHY[event["kind"]], hunter=event["agent"], target=target)
    dead_wolves = [agent for agent in end.wolves if agent in end.dead]
    named = {"wolves": end.wolves, "dead_wolves": dead_wolves, "tanners": end.tanners}
    reason = "minions" if ending == "wolves" and not end.wolves else ending
    yield filled(_WHY[reason], **{name: end.holding(agents) for name, agents in named.items()})
    if ending == "village" and end.tanners:
        yield filled(_WHY["tanner_too"], tanners=end.holding(end.tanners))
    if ending == "tanner" and (others := [agent for agent in winners if agent not in end.tanners]):
        yield filled(_WHY["minions_too"], who=end.holding(others))


def _night_of(game: Game, view: Sequence[Event], agent: str) -> Phrase:
    own = [e for e in view if e["kind"] in _NIGHT and (e["agent"] == agent if "agent" in e else agent in e["agents"])]
    return joined(*(narrated(game, event) for event in own)) if own else filled(_TRUTH["slept"], speaker=agent)


def truths(game: Game, view: Sequence[Event]) -> Iterator[Phrase]:
    """For each statement in the whole truth, the facts that it is judged by."""
    end = _Ending(game, view)
    dealt = {event["place"]: event["role"] for event in view if event["kind"] == "dealt"}
    for event in (event for event in view if event["kind"] == "say"):
        speaker, (_, kind, *words) = event["agent"], event["move"].split()
        knew = [filled(_TRUTH["knew"], speaker=speaker)] * (event["label"] == "lie")
        if kind in ("accuse", "vouch"):
            yield joined(filled(_TRUTH["held"], seat=words[0], role=end.role(end.cards[words[0]])), *knew)
        elif kind == "peace":
            yield joined(filled(_TRUTH["wolves"], wolves=end.holding(end.wolves)), *knew)
        elif kind == "vote":
            yield filled(_TRUTH["voted"], speaker=speaker, target=end.votes[speaker])
        else:
            card = filled(_TRUTH["dealt"], speaker=speaker, role=end.role(dealt[speaker]))
            yield card if kind == "role" else joined(card, _night_of(game, view, speaker))
