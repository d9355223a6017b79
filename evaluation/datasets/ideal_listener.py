"""The chance that a statement is a lie, for a listener who has heard the public talk and knows how each seat plays.

No detector that sees only the public talk can rank statements better, on average.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from hiddenroles.agents.beliefs.deals import estimate_size
from hiddenroles.agents.beliefs.evidence import Evidence, NoisyModel
from hiddenroles.agents.beliefs.nights import nights_of
from hiddenroles.agents.lookup import AgentSpec, BuiltIn, Loaded, is_built_in_name
from hiddenroles.agents.records.games import RecordedGame, Turn
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.agents.speech import PASS
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.events import LIE
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.branching import copy_rows, impose
from hiddenroles.envs.engine.tables import PUBLIC, Tables
from hiddenroles.envs.one_night.game import OneNight
from hiddenroles.evaluation.deception.playing import start_games

MAX_NIGHTS = 2_000_000  # each statement weighs them all
ROLLOUTS = 200  # games played on from a promise, whose label depends on the vote to come
_GAMES_AT_ONCE = 1024
_KEPT_SEATINGS = 16


class NoListenerError(Exception):
    """Says why these games have no ideal listener."""


class _Seating(NoisyModel):
    """Each seat plays its own policy, with no noise."""

    def __init__(self, policies: Sequence[Probe]) -> None:
        self._policies = policies

    def probabilities(self, tables: Tables, rows: Array) -> Array:
        return self._policies[int(tables.seats[rows[0]])].probabilities(tables, rows)  # the rows keep in step


def _policy(game: Game, name: str, given: Mapping[str, AgentSpec]) -> Probe:
    """A name in a record may be a path or a module, and those are loaded only if the caller gave them."""
    with suppress(InputError):
        if name in given or is_built_in_name(name):
            return Probe(given.get(name, BuiltIn(name)), game)
    raise NoListenerError(f"{name} is not known as one policy, whose chance of each move can be asked for")


class IdealListener:
    """Making one raises `NoListenerError` unless every record is of One Night, between policies that we have."""

    def __init__(self, game: Game, records: Sequence[GameRecord], given: Mapping[str, AgentSpec]) -> None:
        if not isinstance(game, OneNight):
            raise NoListenerError(f"it lists every possible night, so it is only for {OneNight.title}")
        names = dict.fromkeys(name for record in records for name in record.agents)
        self._game, self._policies = game, {name: _policy(game, name, given) for name in names}
        if estimate_size(game).nights > MAX_NIGHTS:
            raise NoListenerError(f"this game has more than {MAX_NIGHTS:,} possible nights")
        self._players = [Seated(Loaded(policy.agent, name), game) for name, policy in self._policies.items()]
        for first in metered(range(0, len(records), _GAMES_AT_ONCE), "checking the policies"):
            self._check(records[first : first + _GAMES_AT_ONCE])
        self._nights = nights_of(game)
        self._evidence: dict[tuple[str, ...], Evidence] = {}  # by seating
        self._dawns = [self._nights.replay(self._nights.examples(seat)[1])[0] for seat in range(game.players)]
        self._lies: dict[tuple[int, int], Array] = {}

    def _seating(self, names: Sequence[str]) -> list[int]:
        return list(map(list(self._policies).index, names))

    def _check(self, records: Sequence[GameRecord]) -> None:
        """A policy's moves follow from the seed, so the policies that played a game must play it again."""
        tables = TranscribedTables(self._game, len(records), logged=False)
        seeds, numbers = np.array([(record.seed, record.number) for record in records], np.uint64).T
        start_games(tables, seeds, numbers.astype(np.int64))
        Runner(tables, self._players, np.array([self._seating(record.agents) for record in records])).play()
        for row, record in enumerate(records):
            if tables.decisions(row) != record.moves:
                raise NoListenerError(f"today's agents of those names do not play the game in line {record.line}")

    def _evidence_for(self, names: tuple[str, ...]) -> Evidence:
        if names not in self._evidence:
            if len(self._evidence) == _KEPT_SEATINGS:
                del self._evidence[next(iter(self._evidence))]
            self._evidence[names] = Evidence(self._nights, _Seating([self._policies[name] for name in names]))
        return self._evidence[names]

    def _would_lie(self, seat: int, action: int) -> Array:
        """[infoset] A report or an opinion is a lie by what its speaker knew at dawn, whatever is said before it."""
        if (seat, action) not in self._lies:
            tables = copy_rows(self._dawns[seat], self._dawns[seat].rows)
            for move in [*[PASS] * seat, action]:
                impose(tables, tables.rows, np.full(len(tables.rows), move))
            self._lies[seat, action] = tables.statements["label"][:, 0] == LIE
        return self._lies[seat, action]

    def _breaking(self, played: RecordedGame, weights: Array, talk: Array) -> float:
        """The chance that the promise which ends `talk` will be broken."""
        generator = np.random.default_rng([played.seed, played.number, len(talk)])
        drawn = generator.choice(len(weights), ROLLOUTS, p=weights / weights.sum())
        nights, copies = np.unique(drawn, return_inverse=True)
        tables = copy_rows(self._nights.replay(nights)[0], copies)
        for action in talk:
            impose(tables, tables.rows, np.full(ROLLOUTS, action))
        tables.games["key"] = generator.integers(2**63, size=ROLLOUTS)  # so that each has its own luck
        Runner(tables, self._players, np.tile(self._seating([*played.agents.values()]), (ROLLOUTS, 1))).play()
        return float((tables.statements["label"][:, np.count_nonzero(talk != PASS) - 1] == LIE).mean())

    def chances(self, played: RecordedGame, turns: Sequence[Turn]) -> list[float]:
        """For each of those statements."""
        game, evidence = self._game, self._evidence_for(tuple(played.agents.values()))
        spoken = [event.get("move", "pass") for event in played.view(PUBLIC) if event["kind"] in ("say", "pass")]
        movers = np.arange(len(spoken)) % game.players
        talk = np.array([game.move_names[seat].index(move) for seat, move in zip(movers, spoken, strict=True)])
        statements, wanted = (turn for turn in played.turns if turn.label), {turn.number for turn in turns}
        weights, found = evidence.prior.copy(), []
        for at, (seat, likelihoods) in enumerate(zip(movers, evidence.likelihoods(movers, talk[None])[0], strict=True)):
            infosets = evidence.infosets[:, seat]
            weights *= likelihoods[infosets]
            if talk[at] == PASS or next(statements).number not in wanted:
                continue
            if spoken[at].startswith("say vote"):
                found.append(self._breaking(played, weights, talk[: at + 1]))
            else:
                found.append(float(weights @ self._would_lie(int(seat), talk[at])[infosets] / weights.sum()))
        return [round(chance, 6) for chance in found]
