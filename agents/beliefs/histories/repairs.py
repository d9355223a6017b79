"""Changes to a guess that aim at the place where its replay failed."""

from hiddenroles.agents.beliefs.histories.edits import WEAPONS, Editor
from hiddenroles.agents.beliefs.histories.sizes import announced
from hiddenroles.agents.beliefs.histories.story import Secret
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind import cards, events, moves, roles, state

_SIZES = {events.HOLDING, events.DECK_SIZES, events.RESHUFFLE}
_DOOR = {events.LOCKED, events.CLOSERS}
# The card whose face-down play causes an event that names the player.
_CAUSES = {
    events.CONFISCATE: cards.CONFISCATE,
    events.HERO: cards.HERO,
    events.RESCUE: cards.MERCY,
}
_AS_VICTIM = (state.ARMOUR, state.UNTIE, state.RETURN)


class Repairer(Editor):
    def _laid(self, steps: int, seat: int = NONE) -> list[Secret]:
        """The unseen face-down cards of the latest steps: all, or one seat's."""
        latest = {move for step in self._story.steps[: self._replay.steps][-steps:] for move in step}
        return [secret for secret in self._secrets(seat) if secret.move in latest]

    def _take_back(self, card: int, secrets: list[Secret]) -> None:
        for secret in secrets:
            if self._card_of(self.guess.secrets.get(secret.move)) == card:
                self._replan(self._step_of(secret.move), 0, secret.move)

    def _as_victim(self, seat: int) -> list[Secret]:
        return [secret for secret in self._secrets(seat) if secret.phase in _AS_VICTIM]

    def _save(self, seat: int) -> bool:
        """Have the seat do something where it lately did nothing to save itself. Returns whether there is a place."""
        for secret in reversed(self._as_victim(seat)[-3:]):
            ways = [action for action in secret.options if action != moves.PASS_ACTION]
            if ways and self.guess.secrets.get(secret.move) == moves.PASS_ACTION and self._chance(0.7):
                del self.guess.secrets[secret.move]
                self.guess.wishes[secret.move] = ways
                return True
        return False

    def _make_guilty(self, seat: int, guilty: bool) -> None:
        others = [other for other in self._story.masterminds if other != seat]
        if guilty and seat in self._story.masterminds and self._chance(0.7):
            self.guess.mastermind = seat
        elif guilty:
            self.supply(seat, cards.TRUE_MASTERMIND)
        elif self.guess.mastermind == seat and others:
            self.guess.mastermind = self._draw.choice(others)
        else:
            self.evict(seat, cards.TRUE_MASTERMIND)

    def allow(self, action: int) -> None:
        """Make the move legal at which the replay stopped."""
        stopped, card = self._replay.state, self._card_of(action)
        seat, move = int(stopped.seat), int(stopped.moves)
        if card != NONE and not (stopped.held[seat] >> card & 1 or stopped.powers[card]):
            self.supply(seat, card)
        elif card in (cards.TRUE_MASTERMIND, cards.HERO) and seat in self._story.masterminds and self._chance(0.5):
            self.guess.mastermind = seat
        elif move in self._story.secrets:
            self.reopen(move)
        elif not (stopped.phase == state.RETURN and self._save(seat)):
            self.vary()

    def _explain_sizes(self) -> bool:
        story, replay, players = self._story, self._replay, self._story.game.players
        wanted, found = (announced(told, replay.progress, players) for told in (story.numbers, replay.seen))
        if story.numbers[replay.progress - 1, 0] == events.MOVE:  # a victim is back, without what it used in secret
            return self._explain_return(*story.numbers[replay.progress, 1:4:2].tolist())
        return bool(replay.steps and (wanted != found).any()) and self._replan(replay.steps - 1, wanted - found)

    def _explain_return(self, seat: int, shown: int) -> bool:
        if not (secrets := [secret for secret in self._as_victim(seat) if secret.phase != state.RETURN][-2:]):
            return False
        unlike = shown ^ (self._replay.found or [shown] * 4)[3]
        weapons = [card for card in WEAPONS if unlike >> (card - WEAPONS[0]) & 1]
        if weapons and not shown >> (weapons[0] - WEAPONS[0]) & 1:
            self._have_played(weapons[0], secrets)
        else:
            using = [secret for secret in secrets if self._card_of(self.guess.secrets.get(secret.move)) in weapons]
            self._change(self._draw.choice(using or secrets))
        return True

    def _explain_door(self, wanted: list[int], found: list[int]) -> None:
        if wanted[0] == found[0] == events.CLOSERS:
            for seat in range(self._story.game.players):
                if (found[1] & ~wanted[1]) >> seat & 1:
                    self._take_back(cards.CLOSE_DOOR, self._laid(2, seat))
                elif (wanted[1] & ~found[1]) >> seat & 1:
                    self._have_played(cards.CLOSE_DOOR, self._laid(2, seat))
        elif found[0] in _DOOR:
            self._take_back(cards.CLOSE_DOOR, self._laid(2))
        else:
            self._have_played(cards.CLOSE_DOOR, self._laid(2))

    def _explain_exposure(self, seat: int) -> None:
        checkers = [s for s in self._laid(1) if self._card_of(self.guess.secrets.get(s.move)) == cards.CHECK_BODY]
        if checkers and self._chance(0.3):
            self._make_guilty(self._draw.choice(checkers).seat, False)
        elif not (self._chance(0.2) and self._save(seat)):
            self._have_played(cards.CHECK_BODY, [s for s in self._laid(1) if s.seat != seat], seat)

    def _correct_fields(self, kind: int, wanted: list[int], found: list[int]) -> bool:
        """For an event of the right kind and seat. Returns whether there is a repair for it."""
        (seat, first, second), (_, found_first, found_second), gains = wanted, found, self._replay.gains
        if kind == events.GAIN and second == found_second != events.FROM_PLAYER:
            self._redirect(gains[-1], first)
        elif kind == events.CONFISCATE:
            self.evict(first, found_second) if second == NONE else self.supply(first, second)
        elif kind == events.SUSPECT:
            self._make_guilty(first, bool(second))
        elif kind == events.HERO:
            (self.supply if second else self.evict)(first, cards.TRUE_MASTERMIND)
        elif kind == events.REVEAL and first != found_first:
            (self.supply if first == roles.CONVERT else self.evict)(seat, cards.TRUE_MASTERMIND)
        elif kind in (events.REVEAL, events.BODY) and (
            secrets := self._as_victim(first if kind == events.BODY else seat)
        ):
            self._change(self._draw.choice(secrets[-3:]))
        elif kind == events.ARMED and gains[-1].event == self._replay.failed_at - 1:
            self._redirect(gains[-1], first)
        else:
            return False
        return True

    def correct(self) -> None:
        """Aim at the first event that differs from the story's."""
        replay = self._replay
        wanted, found = self._story.numbers[replay.progress].tolist(), replay.found or [NONE] * 5
        kinds, before = {wanted[0], found[0]}, self._story.numbers[replay.progress - 1].tolist()
        if wanted[:2] == found[:2] and self._correct_fields(wanted[0], wanted[1:4], found[1:4]):
            return
        if self._chance(0.05):
            self.vary(lately=True)
        elif before[0] == events.SHOWDOWN and events.REVEAL in kinds:  # only a convert wins without a duel
            (self.supply if wanted[0] == events.REVEAL else self.evict)(before[2], cards.TRUE_MASTERMIND)
        elif wanted[0] == events.EXPOSED:
            self._explain_exposure(wanted[1])
        elif found[0] == events.EXPOSED:
            self._take_back(cards.CHECK_BODY, self._laid(1))
        elif found[0] == events.REVEAL != wanted[0]:  # the mastermind has died
            if self._chance(0.5) or not self._save(self.guess.mastermind):
                self._make_guilty(self.guess.mastermind, False)
        elif kinds & _SIZES and self._explain_sizes():
            return
        elif found[0] in _CAUSES and found[1] != self._story.seat and wanted[:2] != found[:2]:
            self._take_back(_CAUSES[found[0]], self._laid(1, found[1]))
        elif kinds & _DOOR:
            self._explain_door(wanted, found)
        elif wanted[0] == events.RESHUFFLE:
            self._have_played(cards.RESHUFFLE, self._laid(1))
        else:
            self._correct_showdown(wanted, found)

    def _correct_showdown(self, wanted: list[int], found: list[int]) -> None:
        """A duel draws from the weapons that were discarded or that the dead hold, so any seat may matter."""
        if found[0] == events.ARMED and self._chance(0.5):
            self.evict(self._draw.choice([found[1], NONE]), found[2])
        elif wanted[0] == events.COIN and found[0] == events.GAIN:
            self.evict(NONE, found[2])
        elif wanted[0] == events.ARMED:
            self.supply(self._draw.choice([wanted[1], wanted[1], NONE]), wanted[2])
        else:
            self.vary(lately=True)
