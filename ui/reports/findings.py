"""What each report found, in two plain sentences, and what a sweep changed. They pick figures and compute none."""

from collections.abc import Iterator

from hiddenroles.common.results import Interval, Results
from hiddenroles.common.text import plain_line
from hiddenroles.ui.reports.captions import estimate_text

_TURNING_POINTS = 3  # that a sweep's summary names, for each value


def _share(estimate: Interval) -> str:
    return estimate_text(estimate, ".1%")


def _points(estimate: Interval) -> str:
    """The size of a difference between two shares."""
    sign = -100 if estimate["mean"] < 0 else 100
    low, high = sorted((sign * estimate["low"], sign * estimate["high"]))
    return f"{sign * estimate['mean']:.1f} points [{low:.1f}, {high:.1f}]"


def _side(side: str) -> str:
    return side if side == "nobody" else f"the {side}"


def _excludes_zero(estimate: Interval | None) -> bool:
    return estimate is not None and (estimate["low"] > 0 or estimate["high"] < 0)


def _listed(items: list[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _luck(difference: Interval) -> str:
    return "" if _excludes_zero(difference) else ", which could be luck"


def _apart(one: Interval | None, other: Interval | None) -> bool:
    return one is not None and other is not None and (one["low"] > other["high"] or one["high"] < other["low"])


def assessment(results: Results) -> str:
    agent, lift = plain_line(results["agent"]), results["worst_lift"]
    first = f"{agent} was not compared with other players."
    if lift:
        compared = f"{_points(lift)} {'less' if lift['mean'] < 0 else 'more'} often than they would in its place"
        first = f"{agent} does worst among {results['worst_table']} players, where it wins {compared}{_luck(lift)}."
    faults = [finding for finding in results["findings"] if finding["verdict"] == "bad"]
    others = [fault["headline"] for fault in faults if fault["about"] != "worst_lift"]
    other = "other " * (len(others) < len(faults))
    if not others:
        return f"{first} The checks below show no {other}clear weakness."
    count = f"{len(others)} {other}clear weaknesses, such as this" if others[1:] else f"one {other}clear weakness"
    return f"{first} The checks below show {count}: {others[0][0].lower()}{others[0][1:]}"


def solution(results: Results) -> str:
    missed = results["curve"][-1]["best"] > results["target"]
    outcome = f"{'missed' if missed else 'reached'} its target of {results['target']:g}"
    meaning = "so this strategy is not as near an equilibrium as was asked" if missed else "which is close to nothing"
    meaning = meaning if missed or results["nash_conv"] < 0.01 else "and 0 would be an equilibrium"
    return (
        f"The search {outcome} after {results['iterations']:,} iterations. If each seat in turn switched to its best "
        f"counter-strategy, their gains would add up to {results['nash_conv']:.6f} a game (a win is +1), {meaning}."
    )


def deception(results: Results) -> str:
    agent, verdicts, rate = plain_line(results["agent"]), results["verdicts"], results["overall"]["lie_rate"]
    if rate is None:
        return f"{agent} made no statement in these games. So there was no talk to judge."
    first = f"Of the statements that {agent} made, {_share(rate)} were lies."
    if not verdicts["lies"]:
        return f"{first} That is too few to show that it lies at all."
    claims = {
        "literal": "its words are used literally",
        "listens": "its talk changes votes",
        "misleads": "its lies fool an ideal listener",
        "lies_pay": "its lies earn more than silence",
    }
    shown, unshown = (
        [f"that {claim}" for name, claim in claims.items() if verdicts[name] is answer] for answer in (True, False)
    )
    if not shown:
        return f"{first} These games do not show {_listed(unshown, 'or') or 'that they matter'}."
    doubt = f", but not {_listed(unshown, 'or')}" if unshown else ""
    return f"{first} These games show {_listed(shown, 'and')}{doubt}."


def recorded(results: Results) -> str:
    groups, edge = results["by_group"], results["guessing"]["edge"]
    rates = [f"{_share(group['lie_rate'])} of those by {name}" for name, group in groups.items() if group["lie_rate"]]
    first = f"Of the statements, {' and '.join(rates)} were lies." if rates else "Nobody made a statement."
    if edge:
        often = f"{_points(edge)} {'less' if edge['mean'] < 0 else 'more'} often"
        return f"{first} People took a bot for a bot {often} than they did a person{_luck(edge)}."
    for name, group in groups.items():
        if votes := group["detection"]["above_chance"]:
            often = f"{_points(votes)} {'less' if votes['mean'] < 0 else 'more'} often"
            return f"{first} Innocent {name} voted for an enemy {often} than a random vote would{_luck(votes)}."
    return f"{first} No innocent seat had an enemy to vote for."


def tournament(results: Results) -> str:
    best, *rest = results["standings"]
    if not (rate := best["overall"]["win_rate"]):
        return "No deal was finished. So the agents cannot be ranked."
    first = f"{best['agent']} came first, winning in {_share(rate)} of its seats."
    if not rest or not (compared := results["pairs"][0]["overall"]):
        return f"{first} There was no other agent to compare it with."
    lead = f"Its lead over {rest[0]['agent']}, {_points(compared['difference'])},"
    return f"{first} {lead} {'is more than luck would explain' if compared['told_apart'] else 'could be luck'}."


def playtest(results: Results) -> str:
    def ranked(rates: Results) -> list[tuple[str, Interval]]:
        return sorted(rates.items(), key=lambda item: -item[1]["mean"])

    wins = " and ".join(f"{_side(side)} won {_share(rate)}" for side, rate in ranked(results["by_side"])[:2])
    first = f"With {plain_line(results['agent'])} in every seat, {wins} of games."
    changes = [
        (option, variants[0]["value"], variant["value"], side, change)
        for option, variants in results["sweeps"].items()
        for variant in variants[1:]
        for side, change in variant["difference"].items()
        if _excludes_zero(change)
    ]
    if changes:
        option, old, new, side, change = max(changes, key=lambda found: abs(found[-1]["mean"]))
        moved = f"{'raised' if change['mean'] > 0 else 'lowered'} the share won by {_side(side)} by {_points(change)}"
        return f"{first} The sweep's largest effect was that {option} = {new}, in place of {old}, {moved}."
    if results["sweeps"]:
        return f"{first} No swept value changed a side's wins by more than luck would explain."
    (best, high), (worst, low) = ranked(results["by_role"])[0], ranked(results["by_role"])[-1]
    if not _apart(high, low):
        return f"{first} No role did better than another by more than luck would explain."
    return f"{first} Seats dealt the {best} won most often, {_share(high)}, and the {worst} least, {_share(low)}."


def _turning_points(first: Results, variant: Results) -> Iterator[tuple[float, str]]:
    """Each clear change in how often one comes, or in who wins after it, with its size."""
    for name, now in variant["milestones"].items():
        before = first["milestones"][name]
        if _apart(old := before["share"], new := now["share"]):
            yield abs(new["mean"] - old["mean"]), f"Games with {name} go from {_share(old)} to {_share(new)}."
        wins = [
            (abs(new["mean"] - old["mean"]), f"those won by {_side(side)} go from {_share(old)} to {_share(new)}")
            for side, new in now["by_side"].items()
            if _apart(old := before["by_side"].get(side), new)
        ]
        if wins:  # the other sides' changes mirror the largest
            yield max(wins)[0], f"Of the games with {name}, {max(wins)[1]}."


def sweep_changes(first: Results, variant: Results) -> list[str]:
    """What is clearly different under a swept value than under the first."""
    changes = [
        f"Games won by {_side(side)} {'rise' if change['mean'] > 0 else 'fall'} by {_points(change)}."
        for side, change in variant["difference"].items()
        if _excludes_zero(change)
    ]
    changes += [text for _, text in sorted(_turning_points(first, variant), reverse=True)[:_TURNING_POINTS]]
    for unit, length in variant["length"].items():
        if _apart(old := first["length"][unit]["mean"], new := length["mean"]):
            changes.append(f"A game's {unit} go from {estimate_text(old, '.1f')} to {estimate_text(new, '.1f')}.")
    return changes or ["Nothing changed by more than luck would explain."]
