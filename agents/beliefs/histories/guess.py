"""A guess at all that a Mastermind view leaves hidden, and what happens when it is replayed."""

import dataclasses
import functools
import itertools
import random
from typing import NamedTuple, Self

import numpy as np

from hiddenroles.agents.beliefs.histories.story import Pick, Story, picks_in
from hiddenroles.agents.beliefs.reading import NOT_WHOLE, logged_events
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.mastermind import cards, events, roles
from hiddenroles.envs.mastermind.config import MAX_STAGED_PICKS

_UNUSED = len(cards.DECKS)  # the pile of cards that stay in the box


class Piles:
    """Every card but the bluffs has a position in one list: the decks in order, top first, and then the unused."""

    def __init__(self, game: Game) -> None:
        config = game.config
        self.family: list[int] = config.family.tolist()
        piles: list[list[int]] = [[] for _ in range(_UNUSED + 1)]
        for family, share in enumerate(config.share.tolist()):
            members = [c for c in range(cards.BLUFF) if self.family[c] == family for _ in range(config.copies[c])]
            piles[cards.SEARCH_DECK] += members[:share]
            rest = {cards.HINTS: cards.HINT_DECK, cards.WEAPON_FAMILY: cards.WEAPON_DECK}.get(family, _UNUSED)
            piles[rest] += members[share:]
        powers = range(cards.OBSTACLES, cards.CARD_COUNT)
        piles[cards.MASTERMIND_DECK] = [card for card in powers for _ in range(config.copies[card])]
        self.in_order = [card for pile in piles for card in pile]
        self.pile = [number for number, pile in enumerate(piles) for _ in pile]  # [position]
        self.starts = [0, *itertools.accumulate(map(len, piles))]

    def shuffle(self, order: list[int], positions: list[int], draw: random.Random) -> None:
        """Mix the cards at `positions`, so that each pile keeps its share of each family."""
        for group_of in (lambda at: self.family[order[at]], self.pile.__getitem__):
            for _, group in itertools.groupby(sorted(positions, key=group_of), group_of):
                places = list(group)
                for place, card in zip(places, draw.sample([order[at] for at in places], len(places)), strict=True):
                    order[place] = card


@dataclasses.dataclass
class Guess:
    mastermind: int
    order: list[int]  # [position] the card, as `Piles` lays them out
    secrets: dict[int, int]  # by move: the action
    picks: dict[Pick, int]  # the card
    seed: int  # for any luck that is not staged
    wishes: dict[int, list[int]] = dataclasses.field(default_factory=dict)  # by open move: what to choose among

    def copy(self) -> Self:
        return type(self)(self.mastermind, self.order.copy(), self.secrets.copy(), self.picks.copy(), self.seed)


class Gain(NamedTuple):
    event: int
    seat: int
    card: int
    source: int
    origin: int | Pick | None  # a position in the piles or a pick, if luck chose the card


class Replay:
    """A guess, played for as long as it agrees with the story. `progress` counts the events that agree."""

    def __init__(self, story: Story, piles: Piles, guess: Guess, logged: Array, tables: Tables) -> None:
        self.guess, self._piles, self._log = guess, piles, logged
        self.state, self.legal = tables.games[:1].copy()[0], tables.legal[0].copy()
        witnessed = np.flatnonzero(tables.witnessed(0, story.viewer))
        seen, shared = logged[witnessed], min(len(witnessed), len(story.numbers))
        wrong = np.flatnonzero((seen[:shared] != story.numbers[:shared]).any(axis=1))
        self.seen = seen
        self.progress = int(wrong[0]) if len(wrong) else shared
        self.fits = self.progress == len(story.numbers)
        if self.fits and (len(seen) > shared or self.state.moves != len(story.actions)):
            self.fits, self.progress = False, shared - 1
        self.found: list[int] | None = seen[self.progress].tolist() if self.progress < len(seen) else None
        self.failed_at = int(witnessed[self.progress]) if self.found else len(logged)  # in the whole log

    @functools.cached_property
    def guilty(self) -> tuple[int, int]:
        """The mastermind, and the convert or NONE."""
        held = self.state.role.tolist()
        return self.guess.mastermind, held.index(roles.CONVERT) if roles.CONVERT in held else NONE

    @functools.cached_property
    def move(self) -> int:
        """How many moves had been made when it failed."""
        kinds = self._log[: self.failed_at, 0]
        return int(np.count_nonzero((kinds == events.SAY) | (kinds == events.MOVE) | (kinds == events.ACTED)))

    @functools.cached_property
    def steps(self) -> int:
        """How many steps of face-down cards had begun when it failed."""
        return int(np.count_nonzero(self._log[: self.failed_at, 0] == events.FACE_DOWN))

    def in_vain(self, step: int) -> list[int]:
        """The seats whose `confiscate` found nothing in that step."""
        kinds = self._log[:, 0]
        failed = (kinds == events.CONFISCATE) & (self._log[:, 3] == NONE)
        return list(self._log[failed & (np.cumsum(kinds == events.FACE_DOWN) == step + 1), 1])

    @functools.cached_property
    def picks(self) -> dict[int, tuple[Pick, int]]:
        """By event, up to the end of the replay."""
        return {event: (pick, card) for event, pick, card in picks_in(self._log)}

    @functools.cached_property
    def gains(self) -> list[Gain]:
        """Up to and including the event at which it failed."""
        at, starts, gains = np.flatnonzero(self._log[: self.failed_at + 1, 0] == events.GAIN), self._piles.starts, []
        tops = starts[:_UNUSED]
        for event, (_, seat, card, source, _) in zip(at.tolist(), self._log[at].tolist(), strict=True):
            origin: int | Pick | None = self.picks[event][0] if event in self.picks else None
            deck = cards.SEARCH_DECK if source == events.FROM_DEAL and card != cards.BLUFF else source
            if deck < _UNUSED and tops[deck] < starts[deck + 1]:  # a duel may refill the weapons
                origin, tops[deck] = tops[deck], tops[deck] + 1
            gains.append(Gain(event, seat, card, source, origin))
        return gains

    @functools.cached_property
    def undrawn(self) -> list[int]:
        drawn = {gain.origin for gain in self.gains}
        return [position for position in range(len(self.guess.order)) if position not in drawn]


class Stage:
    """Where guesses are replayed. `tables` holds the latest."""

    def __init__(self, game: Game) -> None:
        self.piles, self.tables = Piles(game), Tables(game, 1, logged=True)
        self._configs = game.configs.copy()
        config = self._configs[0]
        config.copies[:], config.share[:] = 0, 0
        config.staged_top_size[:] = np.diff(self.piles.starts)[:_UNUSED]
        self._decks, self._picks = config.staged_top, config.staged_pick
        self._rows = np.zeros(game.max_moves + 1, np.int64)

    def replay(self, story: Story, guess: Guess) -> Replay:
        tables, config, starts = self.tables, self._configs[0], self.piles.starts
        for deck, (start, stop) in enumerate(itertools.pairwise(starts[: _UNUSED + 1])):
            self._decks[deck, : stop - start] = guess.order[start:stop][::-1]
        # A guess or a made-up view may name a power. No hand has room for one, and the rules do not check indices.
        picks = [(*pick, card) for pick, card in (guess.picks | story.picks).items() if card < cards.HAND_CARDS]
        if len(picks) > MAX_STAGED_PICKS or len(story.actions) > tables.game.max_moves:
            raise InputError(
                NOT_WHOLE
                if len(picks) <= MAX_STAGED_PICKS
                else f"the view has over {MAX_STAGED_PICKS:,} random picks of a card"
            )
        self._picks[: len(picks)] = picks
        config.staged_picks, config.staged_obstacles = len(picks), story.obstacles
        config.staged_mastermind = guess.mastermind
        actions = np.append(NONE, story.actions)
        for move, action in guess.secrets.items():
            actions[1 + move] = action
        tables.deal(tables.rows, 0, np.array([guess.seed]), self._configs)
        stored = tables.games, self._configs, tables.legal, tables.events, tables.statements
        tables.game.kernels().move(*stored, self._rows[: len(actions)], actions, False)
        return Replay(story, self.piles, guess, logged_events(tables, 0), tables)
