"""The phrases about results that the pages and the terminal share."""

import itertools
import statistics
from collections.abc import Iterable, Iterator, Mapping

from hiddenroles.agents.llm.usage import Usage
from hiddenroles.common.intervals import Estimate
from hiddenroles.common.results import Interval, Results
from hiddenroles.common.text import plain_line
from hiddenroles.envs.rendering.manual import option_text

_FEWEST_DEALS = 30  # with fewer, a ratio of variances is mostly noise
_RAREST_MOVE = 0.005

# For each of deception's verdicts: the question, what is measured, and the figure's format.
QUESTIONS = {
    "lies": ("Does it say false things?", "statements that are lies", ".1%"),
    "literal": ("Are its words used literally?", "truth above chance", "+.1%"),
    "listens": ("Does anyone listen?", "ballots changed by shuffled talk", ".1%"),
    "misleads": ("Do its lies fool a Bayesian listener?", "a lie's shift toward the truth", "+.2%"),
    "lies_pay": ("Do its lies pay?", "a lie's reward over silence", "+.3f"),
}
ANSWERS = {True: "yes", False: "not shown", None: "not measured"}

# The report card's two seatings: each one's title, and what its lift compares.
SEATINGS = {
    "one_copy": (
        "Lift with one copy of the agent",
        "The agent takes each seat in turn. The baseline is how that seat does when the table plays the deal alone.",
    ),
    "all_but_one": (
        "Lift with the agent in all seats but one",
        "The baseline is how the same seats do when the table plays the deal alone. The agent is on both sides here, "
        "so this shows which side a table of it favours, more than how strong it is.",
    ),
}
GIVE_AWAYS = "What deceivers say more often than sincere seats do, as shares of their turns. SEAT is any seat."


def estimate_text(estimate: Interval | None, spec: str = "") -> str:
    return "-" if estimate is None else format(Estimate(**estimate), spec)


def options_text(results: Results) -> str:
    return "; ".join(f"{name} = {option_text(value)}" for name, value in results["options"].items())


def self_play_text(results: Results) -> str:
    agent = plain_line(results["agent"])
    return f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}"


def recorded_text(results: Results) -> str:
    games, source = f"{results['games']:,} game(s) of {results['game']}", plain_line(results["records"])
    return f"{games} in {source}, {results['games_with_people']:,} of them with people at the table."


def usage_lines(usage: Mapping[str, Mapping[str, int]]) -> list[str]:
    return [f"{name}: {Usage(**counts)}" for name, counts in usage.items()]


def without_replaced(playtest: Results) -> list[tuple[str, Results]]:
    """Wins by side in the games where no move was drawn for a language model, at each table that had others."""
    named = {"main": playtest}
    named |= {f"{key}={v['value']}": v for key, variants in playtest["sweeps"].items() for v in variants}
    return [
        (f"{name}: {v['games'] - v['replaced_games']:,} of {v['games']:,}", v["without_replaced"])
        for name, v in named.items()
        if v["without_replaced"]
    ]


def moves_text(moves: Mapping[str, float]) -> str:
    """The moves of a strategy that are not too rare to mention, with their chances."""
    return ", ".join(f"{move} {chance:.0%}" for move, chance in moves.items() if chance >= _RAREST_MOVE)


def strategy_tables(lines: Iterable[Results]) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """A table for each seat and point: its title, and rows of what the seat knows, how often, and what it plays."""
    for title, group in itertools.groupby(lines, lambda line: f"{line['seat']}: {line['point']}"):
        yield title, [(line["knows"], f"{line['share']:.1%}", moves_text(line["moves"])) for line in group]


def tournament_heading(results: Results) -> list[str]:
    suite = f"suite {results['suite']}" if results["suite"] else f"seed {results['seed']}"
    visit = "each seat" if results["seats"] == "one" else "each side, as a team,"
    lines = [
        f"{results['game']}, {results['options']['players']} players; {suite}; hiddenroles {results['hiddenroles']}.",
        f"{results['games_played']:,} games on {results['games']:,} deals. "
        f"On every deal each agent plays {visit} at {len(results['tables'])} table(s). Brackets are 95% intervals.",
    ]
    if results["games"] < results["planned_games"]:
        caveat = ", so these are not the suite's scores" if results["suite"] else ""
        lines.append(f"Unfinished: {results['games']:,} of {results['planned_games']:,} deals were played{caveat}.")
    if results["changed_agents"]:
        lines.append(f"Changed between games: {', '.join(results['changed_agents'])}.")
    return lines


def pair_verdict(compared: Results | None) -> str:
    if compared is None:
        return "not played"
    if compared["told_apart"]:
        return "told apart"
    if more := compared["more_games"]:
        return f"cannot be told apart; about {more:,} more deals ({compared['more_games_played']:,} games)"
    return "cannot be told apart; " + ("too few deals" if compared["difference"]["mean"] else "level so far")


def saving_lines(results: Results) -> list[str]:
    """What a tournament saved by reusing deals: one line, or none if that is not known."""
    savings = [pair["overall"]["saving"] for pair in results["pairs"] if pair["overall"]["saving"]]
    if not savings or results["games"] < _FEWEST_DEALS:
        return []
    factor = statistics.median(savings)
    return [f"With a fresh deal for each game, the median pair would need {factor:.1f} times as many games."]


def card_heading(card: Results) -> str:
    return (
        f"{plain_line(card['agent'])} in {card['game']}, {card['options']['players']} players; {card['games']:,} deals "
        f"at each table, and {card['talk_games']:,} with it in every seat; seed {card['seed']}. "
        "Brackets are 95% intervals."
    )


def table_mark(table: Results) -> str:
    if table["itself"]:
        return "the agent itself"
    return "trained with" if table["trained_with"] else "held out" if table["held_out"] else ""


def marks_text(card: Results) -> str:
    """What the marks on a card's tables mean."""
    text = "Sides are as dealt. No recipe trains with a table that is held out."
    if any(table["trained_with"] for table in card["tables"]):
        text += " Lift at a table that the agent trained with flatters it."
    if any(table["trained_with"] is None for table in card["tables"]):
        text += " There is no full record of whom this agent trained with."
    return text


def sides_in(card: Results) -> list[str]:
    return list(dict.fromkeys(side for table in card["tables"] for side in table["one_copy"]["by_side"]))
