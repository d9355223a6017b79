"""What a One Night view says: the day's moves and the cards that have been shown."""

import numpy as np

from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.structs import MAX_PLACES, NONE
from hiddenroles.envs.one_night import events, moves


class Observed:
    """With `talk_only`, whatever follows the talk is left out."""

    def __init__(self, view: CheckedView, *, talk_only: bool = False) -> None:
        self.view, self.seat, self.game, self.numbers = view, view.seat, view.game, view.numbers
        game, kinds = self.game, view.numbers[:, 0]
        if talk_only:
            after_talk = np.cumsum(kinds == events.VOTING) - (kinds == events.VOTING) > 0
            self.numbers = self.numbers[~after_talk | np.isin(kinds, (events.SAY, events.PASS))]
            kinds = self.numbers[:, 0]
        self.places = [*game.agents, *(f"spare_{spare}" for spare in range(game.config.spares))]
        by_day = np.cumsum(np.isin(kinds, (events.LAP, events.VOTING))) > 0
        self.turns = int(np.sum((kinds == events.ACTED) & ~by_day))  # of the night
        self.sealed = 0 if events.VOTE in kinds else int(np.sum((kinds == events.ACTED) & by_day))  # ballots
        self.shown = np.full(MAX_PLACES, NONE)  # [place] its final card
        self.ballot = NONE  # the viewer's own
        self._read()
        if talk_only and len(self.movers) > game.max_statements:
            raise InputError("the view has more turns of talk than the game")
        if (len(self.movers) or self.sealed) and self.turns != game.players * game.config.asked_hours.bit_count():
            raise InputError("the view has turns missing or out of order")

    def _aimed(self, kind: int, seat: int, target: int) -> int:
        config, players = self.game.config, self.game.players
        if target == seat or not 0 <= target < players or config.first[kind] == config.first[kind + 1]:
            raise InputError("the view has a ballot or a shot that this game cannot have")
        return int(config.first[kind] + (target - seat) % players - 1)

    def _read(self) -> None:
        game, found = self.game, []
        shots = not game.config.ultimate  # in Ultimate, a shot follows from the ballot and is no move
        for kind, seat, value in self.numbers[:, :3].tolist():
            if kind in (events.EXECUTED, events.REVEAL) and 0 <= seat < len(self.places):
                self.shown[seat] = value
            elif kind == events.BALLOT:
                self.ballot = self._aimed(moves.VOTE, seat, value)
            elif kind == events.SAY:
                found.append((seat, value))
            elif kind == events.PASS or (kind == events.HOLD_FIRE and shots):
                found.append((seat, moves.PASS_ACTION))
            elif kind == events.VOTE or (kind == events.SHOOT and shots):
                found.append((seat, self._aimed(moves.VOTE if kind == events.VOTE else moves.SHOOT, seat, value)))
        self.movers, self.actions = np.array(found, np.int64).reshape(-1, 2).T.copy()
        due = np.arange(len(found)) % game.players
        if (self.movers != due)[: game.max_statements + game.players].any() or len(found) > game.max_moves:
            raise InputError("the view has turns missing or out of order")
        verbs = [("pass", "say")] * game.max_statements + [("vote",)] * game.players
        for action, allowed in zip(self.actions, verbs + [("pass", "shoot")] * len(found), strict=False):
            if game.action_names[action].split()[0] not in allowed:
                raise InputError(f"the view has the move {game.action_names[action]!r} in the wrong phase")
