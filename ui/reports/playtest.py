"""A playtest's results as a page."""

from collections.abc import Mapping, Sequence

from hiddenroles.common.results import Interval, Results
from hiddenroles.ui.reports import html
from hiddenroles.ui.reports.captions import options_text, self_play_text
from hiddenroles.ui.reports.html import Html, bar, document, figure, paragraph, reach, section, table, text


def _rates(row_name: str, column: str, rates: Mapping[str, Interval]) -> Html:
    return table((row_name, column), [(name, [bar(rate)]) for name, rate in rates.items()])


def _length(results: Results) -> list[Html]:
    return [
        html.histogram(
            Html(f"{text(unit)}: mean {figure(length['mean'], '.1f')}"),
            {int(value): games for value, games in length["histogram"].items()},
        )
        for unit, length in results["length"].items()
    ]


def _cards(cards: Results) -> Html:
    groups = list(next(iter(cards.values()))["shift"]) if cards else []
    widest = reach(shift for card in cards.values() for shift in card["shift"].values())
    rows = [
        (
            name,
            [figure(card["drawn"], ".2f"), figure(card["used"], ".2f")]
            + [
                bar(shift, -widest, widest, "+.1%", 240 // len(groups)) if shift else text("–")
                for shift in card["shift"].values()
            ],
        )
        for name, card in cards.items()
    ]
    return table(("card", "drawn", "used", *(f"shift, {group}" for group in groups)), rows)


def _sweep(key: str, variants: Sequence[Results], sides: Sequence[str]) -> Html:
    widest = reach(variant["difference"].get(side) for variant in variants for side in sides)
    changes = [
        (v["value"], [bar(v["difference"][side], -widest, widest, "+.1%") for side in sides]) for v in variants[1:]
    ]
    lengths = list(variants[0]["length"])
    milestones = list(variants[0]["milestones"])
    course = [(unit, [figure(v["length"][unit]["mean"], ".1f") for v in variants]) for unit in lengths]
    course += [
        (f"games with {name}", [figure(v["milestones"][name]["share"], ".1%") for v in variants]) for name in milestones
    ]
    return section(
        f"Sweep: {key}",
        "Each value plays the same seeded deals, as far as the option leaves the cards alike.",
        table((key, *sides), [(v["value"], [bar(v["by_side"][side]) for side in sides]) for v in variants]),
        paragraph(f"The change from {variants[0]['value']}, paired deal by deal:"),
        table((key, *sides), changes),
        paragraph("How the games went:"),
        table((key, *(variant["value"] for variant in variants)), course),
    )


def without_replaced(results: Results) -> list[tuple[str, Results]]:
    """Wins by side in the games where no move was drawn for a language model, at each table that had others."""
    named = {"main": results}
    named |= {f"{key}={v['value']}": v for key, variants in results["sweeps"].items() for v in variants}
    return [
        (f"{name}: {v['games'] - v['replaced_games']:,} of {v['games']:,}", v["without_replaced"])
        for name, v in named.items()
        if v["without_replaced"]
    ]


def _models(results: Results, sides: Sequence[str]) -> Html:
    rows = [(name, [bar(rates[side]) for side in sides]) for name, rates in without_replaced(results)]
    left = [paragraph("Wins without the games that had a replaced move:"), table(("games", *sides), rows)]
    return html.models_section(results, *(left if rows else []))


def playtest_page(title: str, results: Results) -> bytes:
    tables = [results, *({"by_side": rates} for rates in results["by_players"].values())]
    tables += [variant for variants in results["sweeps"].values() for variant in variants]
    sides = [side for side in results["by_side"] if any(each["by_side"][side]["mean"] for each in tables)]
    sizes = [(players, [bar(rates[side]) for side in sides]) for players, rates in results["by_players"].items()]
    milestones = [
        (name, [bar(found["share"]), *(figure(found["by_side"].get(side), ".1%") for side in sides)])
        for name, found in results["milestones"].items()
    ]
    return document(
        f"Playtest: {title}",
        paragraph(
            f"{self_play_text(results)}; hiddenroles {results['hiddenroles']}. "
            "Brackets and whiskers are 95% intervals. "
            "The figures describe how this agent plays; people will differ."
        ),
        paragraph(options_text(results)),
        section(
            "Wins by side",
            "Whom the ending favoured.",
            _rates("side", "games won", {s: results["by_side"][s] for s in sides}),
        ),
        _models(results, sides),
        section("Wins by role", "By the role at the start.", _rates("role", "win rate", results["by_role"])),
        section("Wins by seat", "Whatever its role.", _rates("seat", "win rate", results["by_seat"])),
        section(
            "Wins by table size",
            "The sizes that these options and this agent allow.",
            table(("players", *sides), sizes),
        ),
        section("Endings", "Each ending's share of games.", _rates("ending", "share", results["by_ending"])),
        section(
            "Turning points",
            "How often each happens, and who wins those games.",
            table(("games with", "share", *sides), milestones),
        ),
        section("Length", "Moves include forced ones.", *_length(results)),
        section(
            "Cards",
            "Drawn and used are times a game. The shift is the win rate of seats that held the card from the start, "
            "less that of seats that did not; a dash means too few of either.",
            _cards(results["cards"]),
        ),
        *(_sweep(key, variants, sides) for key, variants in results["sweeps"].items()),
    )
