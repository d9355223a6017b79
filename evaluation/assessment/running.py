"""Playing an agent at every table and among itself, and filling in its report card."""

import dataclasses
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from hiddenroles.agents.lookup import AgentSpec, BuiltIn, is_built_in
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.provenance import fingerprint, run_record, under_any_options
from hiddenroles.agents.runner.matches import notices_of, usage_of
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.strangers import held_out
from hiddenroles.common.checks import check_whole, optional_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.claims import claim_output, one_job
from hiddenroles.common.intervals import lowest_of
from hiddenroles.common.progress import Meter, run_and_keep
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.evaluation.assessment.card import Assessment, Exploiter, TableResult
from hiddenroles.evaluation.assessment.findings import ENOUGH_TALK, findings_of
from hiddenroles.evaluation.assessment.honesty import Honesty, measure
from hiddenroles.evaluation.assessment.lifts import Played, TableTally, mean_lift, play_table, slots
from hiddenroles.evaluation.assessment.opponents import table_names, training_of
from hiddenroles.evaluation.assessment.sizes import MAX_GAMES, default_deals, state_cost, talk_deals
from hiddenroles.evaluation.assessment.talk import Talk, joined, play_talk
from hiddenroles.evaluation.duplicate import blocks_of
from hiddenroles.evaluation.lift import Report
from hiddenroles.ui.reports.rendering import report_page

PAGE = "the report card"  # for `claim_output`
_NO_TALK = Honesty(None, None, [], None, None, None, None)


class _Table(NamedTuple):
    players: Seated
    tally: TableTally
    held_out: bool
    trained_with: bool | None
    itself: bool

    def result(self) -> TableResult:
        tally = self.tally
        lifts = tally.one_copy.result(), tally.all_but_one.result() if tally.all_but_one.lift.deals else None
        marks = self.held_out, self.trained_with, self.itself
        return TableResult(self.players.name, *marks, tally.deals, *lifts, tally.replaced_games)


class Assessor:
    """An assessment in progress. It goes round the tables a block at a time, so `card` covers whatever was finished.

    A `short` one has only held-out tables, and no games with all seats but one. `saved` is the run's folder of an agent
    that is `Loaded`.
    """

    def __init__(
        self, game: Game, agent: AgentSpec, games: int | None, seed: int, short: bool = False, saved: Path | None = None
    ) -> None:
        self._game, self._seed, self._slots = game, check_seed(seed), slots(game, not short)
        games = None if games is None else check_whole("games", games, 1, MAX_GAMES)
        self.agent = under_any_options(agent, game)
        self._seated, names = Seated(self.agent, game), table_names(game)
        self._deals = games or default_deals(game, self._seated, len(names))
        self._talk_deals = talk_deals(self._deals, short)
        if short:  # even one deal at a table takes a while, so a very small card has fewer
            names = list(held_out(game) or names)[: self._deals]
        state_cost(game, self._seated, len(names), self._deals)
        training, self._tables = training_of(saved or agent), []
        for name in names:
            players, tally = Seated(BuiltIn(name), game), TableTally(game, self._deals)
            itself = (is_built_in(agent) and str(agent).lower() == name) or self._has_weights_of(players)
            self._tables.append(_Table(players, tally, name in held_out(game), training.has_met(name), itself))
        self._talk: list[Talk] = []
        self._exploiters: list[Exploiter] = []
        self.done, self.total = 0, self._talk_deals + len(names) * self._deals * self._slots  # games

    def _has_weights_of(self, players: Seated) -> bool:
        networks = [one.agent for one in (self._seated, players) if isinstance(one.agent, NeuralPolicy)]
        return len(networks) == 2 and len({fingerprint(network, network) for network in networks}) == 1

    @property
    def is_paid_for(self) -> bool:
        return bool(self._seated.clients)

    def add_exploiter(self, report: object) -> None:
        if not isinstance(report, Report):
            raise InputError(f"an exploiter must be the Report that training.exploit returns, not {quote(report)}")
        if (report.game, report.options) != (self._game.id, self._game.options):
            raise InputError(f"the exploiter {report.agent} played another game, or with other options")
        if report.against != self.agent.name and Path(report.against) != Path(self.agent.name):
            raise InputError(f"the exploiter {report.agent} played against {report.against}, not {self.agent.name}")
        steps = run_record(Path(report.agent)).get("steps_done")
        known = steps if type(steps) is int else None
        self._exploiters.append(Exploiter(report.seats, report.gain, known, report.games, report.agent))

    def _pieces(self, meter: Meter) -> Generator[tuple[_Table | None, Talk | Played], None, None]:
        game, agent, seed, heard = self._game, self._seated, self._seed, 0
        for numbers in blocks_of(self._deals, [agent]):
            for table in self._tables:
                meter.take(len(numbers) * self._slots)
                yield from ((table, one) for one in play_table(game, table.players, agent, seed, numbers, self._slots))
            due = self._talk_deals * (int(numbers[-1]) + 1) // self._deals
            for more in blocks_of(due - heard, [agent]):
                meter.take(len(more))
                yield from ((None, talk) for talk in play_talk(game, agent, seed, heard + more))
            heard = due

    def run(self, progress: Callable[[int], None] = lambda games: None) -> None:
        progress(self.done)
        with Meter(self.total) as meter, closing(self._pieces(meter)) as pieces:
            for table, piece in pieces:
                with uninterrupted():
                    if table and isinstance(piece, Played):
                        table.tally.add(piece)
                        self.done += len(piece.numbers) * self._slots
                    elif isinstance(piece, Talk):
                        self._talk.append(piece)
                        self.done += len(piece.numbers)
                progress(self.done)

    def _notices(self, talk_games: int, replaced_games: int) -> Iterator[str]:
        yield from notices_of([self._seated])
        if self.done < self.total:
            yield f"it was stopped after {self.done:,} of {self.total:,} games, so tables may be missing or unequal"
        if not held_out(self._game):
            yield f"{self._game.name} has no held-out tables"
        for table in self._tables:
            if table.held_out and table.trained_with:
                yield f"it trained with {table.players.name}, which is therefore left out of the held-out mean"
        if 0 < talk_games < ENOUGH_TALK and self._game.max_statements:
            yield f"the classifier had only {(talk_games + 1) // 2} deal(s) to learn from, so it may miss a tell"
        if replaced_games:
            yield (
                f"{replaced_games:,} game(s) had a random move played for want of a legal answer; "
                "such moves count toward the lifts, but not toward the figures on talk"
            )

    def card(self) -> Assessment:
        game, talk = self._game, joined(self._talk) if self._talk else None
        tables = [table.result() for table in self._tables if table.tally.deals]
        others = [table for table in tables if not table.itself]
        worst = min(others, key=lambda table: table.one_copy.lift.mean, default=None)
        unmet = [table.tally for table in self._tables if table.held_out and not (table.itself or table.trained_with)]
        talk_games = len(talk.numbers) if talk else 0
        replaced_games = sum(table.replaced_games for table in tables) + (int(talk.replaced.sum()) if talk else 0)
        card = Assessment(
            findings=[],
            tables=tables,
            worst_lift=lowest_of([(table.one_copy.lift, table.games) for table in others]) if others else None,
            worst_table=worst.name if worst else None,
            held_out_lift=mean_lift(game, unmet),
            **vars(measure(game, talk) if talk else _NO_TALK),
            exploiters=list(self._exploiters),
            game=game.id,
            options=game.options,
            agent=self.agent.name,
            seed=self._seed,
            games=max((table.games for table in tables), default=0),
            talk_games=talk_games,
            replaced_games=replaced_games,
            usage=usage_of([self._seated]),
            notices=list(self._notices(talk_games, replaced_games)),
        )
        return dataclasses.replace(card, findings=findings_of(card, game))


def write_page(path: Path | None, game: Game, card: Assessment) -> None:
    if path is not None:
        write_atomically(path, report_page("assessment", game.title, card.to_dict()))


@one_job()
def assess(
    game: str,
    agent: AgentSpec,
    *,
    games: int | None = None,
    seed: int = 0,
    exploiters: Sequence[Report] = (),
    html: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Assessment:
    """Make an agent's report card: its lift at many different tables, and what its words give away.

    Lift against one opponent partly measures that opponent's blind spots. So the agent plays with the held-out players,
    `scripted`, `scripted-wary` and `crowd`, and then in every seat, to hear how it talks.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The agent to assess. It may be anything that `hiddenroles.agents.load` takes.
        games: The number of deals at each table, from 1 to a million. None means what a policy plays in under a minute,
            and fewer for a `Player` class or a language model.
        seed: Fixes the deals and the agents' random choices, so the same seed gives the same games.
        exploiters: `Report`s from `hiddenroles.training.exploit` against this agent, whose gains the card then shows.
        html: A file to write the card to, as a page. None writes nothing.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        An `Assessment`, whose `findings` say in plain words what its figures show.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move.
    """
    claim_output(page := optional_path("html", html), PAGE)
    if not isinstance(exploiters, list | tuple):
        raise InputError(f"exploiters must be a list of Reports, not {quote(exploiters)}")
    assessor = Assessor(made := game_for(assess, game, options), agent, games, seed)
    for report in exploiters:
        assessor.add_exploiter(report)

    def keep() -> Assessment:
        write_page(page, made, card := assessor.card())
        return card

    return run_and_keep(assessor, keep)
