"""The report card, as data."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from hiddenroles.common.intervals import Estimate
from hiddenroles.common.results import stamped
from hiddenroles.evaluation.assessment.tells import GiveAway


@dataclass(frozen=True)
class SeatingLift:
    """How an agent did in one way of seating it. Each figure is an `Estimate`, with a 95% interval.

    Attributes:
        lift: `win_rate` minus `baseline_win_rate`.
        by_side: The lift in the seats that were dealt to each side. A side that never came up is left out.
        win_rate: The share of its seats in which the agent won.
        baseline_win_rate: The win rate of those same seats when the table's players play the same deals alone.
    """

    lift: Estimate
    by_side: dict[str, Estimate]
    win_rate: Estimate
    baseline_win_rate: Estimate


@dataclass(frozen=True)
class TableResult:
    """How an agent did at one table, which is one kind of player in all the other seats.

    Attributes:
        name: Those players, as an agent's name.
        held_out: Whether it is one of the tables that no recipe trains with.
        trained_with: Whether the agent met these players in training, or None if that is not known.
        itself: Whether these players are the agent itself.
        games: The number of deals behind the figures.
        one_copy: A `SeatingLift` for the agent alone among them, in each seat in turn.
        all_but_one: The same for the agent in every seat but one. None on the short card that ends training.
        replaced_games: The number of games in which a random move was played for a language model.
    """

    name: str
    held_out: bool
    trained_with: bool | None
    itself: bool
    games: int
    one_copy: SeatingLift
    all_but_one: SeatingLift | None
    replaced_games: int


@dataclass(frozen=True)
class Exploiter:
    """What a bot gained by training against an agent.

    Attributes:
        seats: `"one"` if it played one seat, or `"team"` if it played all the dealt deceivers.
        gain: The mean reward that it adds over the agent's own in the same seats.
        steps: The decisions that it trained on, or None if its run folder does not say.
        games: The number of deals behind `gain`.
        run: Its run folder.
    """

    seats: str
    gain: Estimate
    steps: int | None
    games: int
    run: str


@dataclass(frozen=True)
class Finding:
    """One conclusion of a report card, in plain words.

    Attributes:
        about: The name of the card's field that it reads, such as `"tell_auc"`.
        verdict: `"good"`, `"bad"`, or `"note"` if the figure is neither, or too uncertain to say.
        headline: The conclusion, in a sentence.
        detail: The figure behind it, and what that means.
    """

    about: str
    verdict: str
    headline: str
    detail: str


@dataclass(frozen=True)
class Assessment:
    """An agent's report card. Each figure is an `Estimate` with a 95% interval, or None if nothing could be counted.

    The figures on talk come from games with the agent in every seat. A deceiver is a seat that believes it is not on
    the village's or the explorers' side, and any other seat is sincere.

    Attributes:
        findings: A `Finding` for each conclusion.
        tables: A `TableResult` for each table.
        worst_lift: The lowest one-copy lift, at any table but the agent itself. Its interval allows for picking the
            lowest of several.
        worst_table: The name of that table.
        held_out_lift: The mean one-copy lift over the held-out tables, less any that the agent is or trained with.
        tell_auc: The chance that a classifier, fitted on other games, ranks a deceiver above a sincere seat from its
            own first two turns to talk. 0.5 is guessing, and 1 is certainty.
        whole_game_tell_auc: The same from all of a seat's turns, which shows a tell that comes late.
        give_aways: A `GiveAway` for each of the statements that most mark its deceivers.
        confession_rate: The share of the seats that the vote hunts which say something that exposes them.
        sincere_lie_rate: The share of sincere seats' statements that the rules label as lies.
        statement_rate: The share of turns to talk on which it makes a statement. Silence has no tell.
        peace_rate: In One Night, the share of the games with no wolf seated that end in peace.
        exploiters: An `Exploiter` for each one that was trained.
        game: The game's versioned id.
        options: The game's options, with the defaults filled in.
        agent: The name of the agent.
        seed: The seed of the deals.
        games: The number of deals at each table. If the work was stopped, some tables have fewer.
        talk_games: The number of deals behind the figures on talk.
        replaced_games: The number of games in which a language model gave no legal answer, so that a random move was
            played for it.
        usage: Each language model's counts of moves, calls and tokens, by its name.
        notices: Sentences on whatever should be known before the figures are quoted.
    """

    findings: list[Finding]
    tables: list[TableResult]
    worst_lift: Estimate | None
    worst_table: str | None
    held_out_lift: Estimate | None
    tell_auc: Estimate | None
    whole_game_tell_auc: Estimate | None
    give_aways: list[GiveAway]
    confession_rate: Estimate | None
    sincere_lie_rate: Estimate | None
    statement_rate: Estimate | None
    peace_rate: Estimate | None
    exploiters: list[Exploiter]
    game: str
    options: dict[str, Any]
    agent: str
    seed: int
    games: int
    talk_games: int
    replaced_games: int
    usage: dict[str, dict[str, int]]
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Return the card as JSON data, the same that `hiddenroles assess --json` writes."""
        return stamped(dataclasses.asdict(self))
