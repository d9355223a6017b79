"""Changes to a guess. None has to be right: the replay judges each by the real rules."""

import random
from collections import defaultdict

import numpy as np

from hiddenroles.agents.beliefs.histories.guess import Gain, Guess, Piles, Replay
from hiddenroles.agents.beliefs.histories.sizes import Change, change_by, plans_for
from hiddenroles.agents.beliefs.histories.story import UNCHOSEN, Secret, Story, plays_of
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind import cards, events, moves

_NEED_A_CARD = (moves.SHOW, moves.GIVE, moves.PLAY, moves.OFFER, moves.USE, moves.SUMMON)
_THEFT = 0.15  # the odds of a plan for each confiscation in it
WEAPONS = range(cards.FIRST_WEAPON, cards.BLUFF)


class Editor:
    """Makes `guess`, a changed copy of the one that was replayed."""

    def __init__(self, story: Story, piles: Piles, replay: Replay, draw: random.Random) -> None:
        self.guess: Guess = replay.guess.copy()
        self._story, self._piles, self._replay, self._draw = story, piles, replay, draw

    def _chance(self, probability: float) -> bool:
        return self._draw.random() < probability

    # Cards

    def _place(self, card: int, position: int) -> None:
        """Bring a copy of the card to that position, by preference from among those that nobody drew."""
        order, pile, family, undrawn = self.guess.order, self._piles.pile, self._piles.family, self._replay.undrawn

        def one_of(positions: list[int]) -> int:
            free = [at for at in positions if at in undrawn]
            return self._draw.choice(free if free and self._chance(0.9) else positions) if positions else NONE

        source = one_of([at for at, other in enumerate(order) if other == card])
        if source != NONE and pile[source] != pile[position] and family[order[position]] != family[card]:
            kin = [at for at, other in enumerate(order) if pile[at] == pile[position] and family[other] == family[card]]
            if (between := one_of(kin)) == NONE:
                return
            order[source], order[between], source = order[between], card, between
        if source != NONE:
            order[source], order[position] = order[position], card

    def _redirect(self, gain: Gain, card: int) -> None:
        """Have `gain` bring that card instead."""
        guess, origin = self.guess, gain.origin
        if isinstance(origin, int):
            self._place(card, origin)
        elif origin is None:
            guess.seed = self._draw.getrandbits(60)
            if gain.source == cards.WEAPON_DECK and self._chance(0.2):  # refilled in a duel
                self.supply(NONE, card) if self._chance(0.5) else self.evict(NONE, gain.card)
        elif gain.source == events.FROM_RESHUFFLE:
            guess.picks[origin] = card
            dealt = [g for g in self._replay.gains if isinstance(g.origin, tuple) and g.origin[0] == origin[0]]
            rivals = [p for p, other in guess.picks.items() if p[0] == origin[0] and other == card and p != origin]
            rivals = [pick for pick in rivals if pick not in self._story.picks]
            if rivals and self._chance(0.8):
                del guess.picks[self._draw.choice(rivals)]
            else:  # someone must bring one more to the pool
                self.supply(NONE, card, dealt[0].event)
        else:
            guess.picks[origin] = card
            if self._chance(0.5):  # someone must have discarded it
                self._have_played(card, self._secrets())

    def _sources(self, seat: int, before: int) -> list[Gain]:
        """The gains by which the seat, or with NONE any unseen one, may have its present cards."""
        found: list[Gain] = []
        for gain in self._replay.gains:
            if gain.event < before and gain.seat != self._story.seat and seat in (NONE, gain.seat):
                if gain.source == events.FROM_RESHUFFLE and isinstance(gain.origin, tuple):
                    occasion = gain.origin[0]
                    found = [
                        g
                        for g in found
                        if g.seat != gain.seat or (isinstance(g.origin, tuple) and g.origin[0] == occasion)
                    ]
                if gain.origin is not None:
                    found.append(gain)
        return found

    def supply(self, seat: int, card: int, before: int | None = None) -> None:
        """Have the seat hold that card."""
        spent = [s for s in self._secrets() if s.seat == seat and self._card_of(self.guess.secrets.get(s.move)) == card]
        if spent and self._chance(0.3):
            self._change(self._draw.choice(spent))
            return
        if card in WEAPONS and seat != NONE and self._chance(0.1):
            self._have_played(cards.CONFISCATE, self._secrets(seat))
        sources = self._sources(seat, self._replay.failed_at if before is None else before)
        is_power = card >= cards.OBSTACLES
        sources = [gain for gain in sources if gain.card != card and (gain.card >= cards.OBSTACLES) == is_power]
        state = self._replay.state
        held = [gain for gain in sources if (state.powers if is_power else state.hand[gain.seat])[gain.card]]
        if sources:
            self._redirect(self._draw.choice(held if held and before is None and self._chance(0.8) else sources), card)

    def _arm(self, seat: int) -> None:
        """Give the seat some weapon, by preference one that nobody has drawn."""
        spare = [card for at in self._replay.undrawn if (card := self.guess.order[at]) in WEAPONS]
        self.supply(seat, self._draw.choice(spare if spare and self._chance(0.7) else WEAPONS))

    def evict(self, seat: int, card: int) -> None:
        """Have the seat do without a copy of that card."""
        if sources := [gain for gain in self._sources(seat, self._replay.failed_at + 1) if gain.card == card]:
            self._redirect(self._draw.choice(sources), self._draw.choice(self.guess.order))

    # Secret moves

    def _secrets(self, seat: int = NONE) -> list[Secret]:
        """Those before the failure: all, or one seat's."""
        return [s for move, s in self._story.secrets.items() if move < self._replay.move and seat in (NONE, s.seat)]

    def _card_of(self, action: int | None) -> int:
        config = self._story.game.config
        return (
            int(config.subject[action])
            if action not in (None, UNCHOSEN) and config.kind[action] in _NEED_A_CARD
            else NONE
        )

    def _set(self, secret: Secret, action: int) -> None:
        self.guess.secrets[secret.move] = action
        if self._card_of(action) == cards.CONFISCATE and self._chance(0.4):
            target = (secret.seat + self._story.game.config.target[action]) % self._story.game.players
            self._arm(int(target))

    def _by_change(self, secret: Secret) -> dict[Change, list[int]]:
        game, groups = self._story.game, defaultdict(list)
        for action in secret.options:
            groups[change_by(game, secret.seat, action)].append(action)
            if self._card_of(action) == cards.CONFISCATE:  # which may find nothing
                groups[change_by(game, secret.seat, NONE)].append(action)
        return groups

    def _replan(self, step: int, missing: Array | int = 0, changed: int = NONE) -> bool:
        """Lay other cards in that step, so that its sizes differ by `missing`. The move `changed` is made anew."""
        story, guess, in_vain = self._story, self.guess, self._replay.in_vain(step)
        secrets = [story.secrets[move] for move in story.steps[step] if move in story.secrets and move in guess.secrets]
        now = [change_by(story.game, s.seat, NONE if s.seat in in_vain else guess.secrets[s.move]) for s in secrets]
        groups = [self._by_change(secret) for secret in secrets]
        if not secrets or not (
            plans := plans_for(tuple(map(tuple, groups)), tuple((np.sum(now, 0) + missing).tolist()))
        ):
            return False
        thefts = [sum(min(change[: story.game.players]) < 0 for change in plan) for plan in plans]
        (plan,) = self._draw.choices(plans, [_THEFT**count for count in thefts])
        for secret, group, old, new in zip(secrets, groups, now, plan, strict=True):
            victim = int(np.argmin(new[: story.game.players]))
            if new[victim] < 0 and old != new and self._chance(0.5):
                self._arm(victim)
            if old != new or secret.move == changed:
                before = self._card_of(guess.secrets.pop(secret.move))
                guess.wishes[secret.move] = [a for a in group[new] if self._card_of(a) != before] or group[new]
        return True

    def _step_of(self, move: int) -> int:
        return next((step for step, laid in enumerate(self._story.steps) if move in laid), NONE)

    def reopen(self, move: int) -> None:
        """Leave a secret move to be chosen again. A face-down card keeps its effect on the sizes."""
        secret, action = self._story.secrets[move], self.guess.secrets.pop(move, UNCHOSEN)
        if self._step_of(move) != NONE and action != UNCHOSEN and self._chance(0.8):
            self.guess.wishes[move] = self._by_change(secret)[change_by(self._story.game, secret.seat, action)]

    def _change(self, secret: Secret) -> None:
        """Each card is as likely as another, however many targets it has."""
        step = self._step_of(secret.move)
        if 0 <= step < self._replay.steps - 1 and self._replan(step, 0, secret.move):
            return
        by_card: dict[int, list[int]] = {}
        for action in secret.options:
            by_card.setdefault(self._card_of(action), []).append(action)
        if by_card:
            card = NONE if NONE in by_card and self._chance(0.5) else self._draw.choice(list(by_card))
            self._set(secret, self._draw.choice(by_card[card]))

    def _recent(self, secrets: list[Secret]) -> Secret:
        """Usually one of the latest step, and sometimes any."""
        latest = [s for s in secrets if s.move > secrets[-1].move - 2 * self._story.game.players]
        return self._draw.choice(self._draw.choice([latest, latest, secrets[-8:], secrets]))

    def _have_played(self, card: int, secrets: list[Secret], target: int = NONE) -> None:
        """One of these moves plays the card: by preference, one that now does nothing to the sizes."""
        game, chosen = self._story.game, self.guess.secrets
        if secrets := [s for s in secrets if card in map(self._card_of, s.options)]:
            idle = [s for s in secrets if not any(change_by(game, s.seat, chosen.get(s.move, NONE)))]
            secret = self._draw.choice(idle if idle and self._chance(0.8) else secrets)
            aimed = plays_of(game, card, secret.seat, target) if target != NONE else secret.options
            self._set(secret, self._draw.choice([a for a in aimed if self._card_of(a) == card] or secret.options))

    # Whole edits

    def vary(self, *, lately: bool = False) -> None:
        """Any small change."""
        guess, secrets, draw = self.guess, self._secrets(), self._draw
        kind = draw.random()
        if kind < 0.7 and secrets:
            self._change(self._recent(secrets) if lately else draw.choice(secrets))
        elif kind < 0.8:
            guess.mastermind = draw.choice(self._story.masterminds)
        elif kind < 0.85:
            guess.seed = draw.getrandbits(60)
        elif sources := [
            gain for gain in self._replay.gains if gain.seat != self._story.seat and gain.origin is not None
        ]:
            self._redirect(draw.choice(sources), draw.choice([*guess.order, cards.TRUE_MASTERMIND]))

    def cast(self, mastermind: int, convert: int) -> None:
        """Give the guilty roles to these seats. `convert` may be NONE."""
        self.guess.mastermind = mastermind
        holders = [seat for seat, hand in enumerate(self._replay.state.hand) if hand[cards.TRUE_MASTERMIND]]
        if convert not in (NONE, *holders):
            self.supply(convert, cards.TRUE_MASTERMIND)
        elif convert == NONE and holders and (holders != [mastermind] or self._chance(0.5)):
            self.evict(holders[0], cards.TRUE_MASTERMIND)

    def reconsider(self) -> None:
        """Leave one secret move for the model to choose again."""
        if secrets := self._secrets():
            self.reopen(self._draw.choice(secrets).move)

    def redeal(self, share: float) -> None:
        """Shuffle the undrawn cards with that share of those that lie unseen in hands."""
        state, positions = self._replay.state, self._replay.undrawn.copy()
        unseen = state.hand.copy()
        for gain in reversed(self._replay.gains):
            if gain.seat != self._story.seat and gain.card < cards.BLUFF and unseen[gain.seat, gain.card]:
                unseen[gain.seat, gain.card] -= 1
                if not state.shown[gain.seat] >> gain.card & 1 and self._chance(share):
                    if isinstance(gain.origin, int):
                        positions.append(gain.origin)
                    elif gain.origin is not None:
                        self.guess.picks.pop(gain.origin, None)
        self._piles.shuffle(self.guess.order, positions, self._draw)
        self.guess.seed = self._draw.getrandbits(60)
