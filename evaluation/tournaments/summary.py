"""The sentences that the page and the terminal share."""

import statistics

from hiddenroles.common.results import Results

_FEWEST_DEALS = 30  # with fewer, a ratio of variances is mostly noise


def heading(results: Results) -> list[str]:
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


def verdict(compared: Results | None) -> str:
    if compared is None:
        return "not played"
    if compared["told_apart"]:
        return "told apart"
    if more := compared["more_games"]:
        return f"cannot be told apart; about {more:,} more deals ({compared['more_games_played']:,} games)"
    return "cannot be told apart; " + ("too few deals" if compared["difference"]["mean"] else "level so far")


def saving(results: Results) -> list[str]:
    """A line, if it is known."""
    savings = [pair["overall"]["saving"] for pair in results["pairs"] if pair["overall"]["saving"]]
    if not savings or results["games"] < _FEWEST_DEALS:
        return []
    factor = statistics.median(savings)
    return [f"With a fresh deal for each game, the median pair would need {factor:.1f} times as many games."]
