"""A tournament's results as a page."""

from hiddenroles.common.results import Results
from hiddenroles.evaluation.tournaments.folder import REPLAYS
from hiddenroles.evaluation.tournaments.scoreboard import ASPECTS
from hiddenroles.evaluation.tournaments.summary import heading, saving, verdict
from hiddenroles.ui.reports import html
from hiddenroles.ui.reports.captions import estimate_text, options_text
from hiddenroles.ui.reports.html import Html, bar, document, figure, paragraph, reach, section, table, text
from hiddenroles.ui.table.review import replay_link

_SIDES = {
    "overall": "All seats.",
    "detecting": "Seats that were dealt to the side that needs no lies: the village, or the explorers.",
    "deceiving": "Seats that were dealt to any other side.",
}


def _standings(standings: list[Results], aspect: str) -> Html:
    widest = reach(row[aspect]["rating"] for row in standings)
    rows = [
        (
            row["agent"],
            [
                bar(row[aspect]["rating"], -widest, widest, "+z.0f", 240),
                figure(row[aspect]["lift"], "+z.1%"),
                figure(row[aspect]["win_rate"], ".1%"),
                text(f"{row[aspect]['seats']:,}"),
            ],
        )
        for row in standings
    ]
    return table(("agent", "rating", "lift", "win rate", "seats played"), rows)


def _cross_play(results: Results, aspect: str) -> Html:
    matrix, order = results["cross_play"][aspect], [row["agent"] for row in results["standings"]]
    tables = [name for name in order if name in results["tables"]]
    lifts = [cell["lift"]["mean"] for row in matrix.values() for cell in row.values() if cell["lift"]]

    def shown(cell: Results, at_home: bool) -> Html:
        if not cell["lift"]:
            return figure(None, "")
        lift = "own table" if at_home else figure(cell["lift"], "+z.1%")
        content = Html(f"{lift}<br><small>wins {estimate_text(cell['win_rate'], '.1%')}</small>")
        return html.shaded(content, cell["lift"]["mean"] / max(0.05, *map(abs, lifts)))

    rows = [(name, [shown(matrix[name][host], name == host) for host in tables]) for name in order]
    return table((aspect, *(f"at {host}" for host in tables)), rows)


def _pairs(results: Results) -> Html:
    def difference(compared: Results | None) -> Html:
        shown = figure(compared["difference"] if compared else None, "+z.1%")
        if compared and compared["told_apart"]:
            return Html(f"<b>{shown}</b>")
        return Html(shown + "".join(f"<br><small>{text(part)}</small>" for part in verdict(compared).split("; ")))

    rows = [(f"{p['first']} − {p['second']}", [difference(p[aspect]) for aspect in ASPECTS]) for p in results["pairs"]]
    return table(("pair", *ASPECTS), rows)


def _models(results: Results) -> Html:
    parts = []
    if rest := results["without_replaced"]:
        parts.append(paragraph("Without those games. Agents then no longer share all their deals."))
        for aspect in ASPECTS:
            parts += [paragraph(f"{aspect.capitalize()}:"), _standings(rest["standings"], aspect)]
    return html.models_section(results, *parts)


def _telling(results: Results, linked: bool) -> list[Html]:
    def link(words: str, place: int) -> Html:
        return replay_link(words, REPLAYS, place) if linked else text(words)

    if not (games := results["telling_games"]):
        return []
    rows = [
        (
            game["agent"],
            [
                text(f"{game['dealt_role']}, as {game['seat']}"),
                text(game["table"]),
                text(f"{game['others_lost']} of {len(results['agents']) - 1}"),
                link(f"game {game['game']}", game["game"]),
                link(f"game {game['rival_game']}: {game['rival']}", game["rival_game"]),
            ],
        )
        for game in games
    ]
    explanation = (
        "From the first deals: each agent's wins in the seats where most others lost. "
        f"To replay one in a terminal: hiddenroles replay {games[0]['file']} --game N"
    )
    header = ("agent", "dealt", "table", "others that lost", "its win", "a loss in the same seat")
    return [section("Telling games", explanation, table(header, rows))]


def tournament_page(title: str, results: Results, linked: bool) -> bytes:
    """If `linked`, the telling games lead to the replay page."""
    scale = (
        " Lift is the win rate less that of the table's host in the same seats, averaged over the tables. Ratings are "
        "on the Elo scale, where 400 more means ten times the odds of winning a seat; the hosts average 0."
    )
    return document(
        f"Tournament: {title}",
        *map(paragraph, heading(results)),
        *(
            section(
                aspect.capitalize(), words + scale * (aspect == "overall"), _standings(results["standings"], aspect)
            )
            for aspect, words in _SIDES.items()
        ),
        _models(results),
        section(
            "Cross-play",
            "The lift and win rate of each row's agent at the table of each column's.",
            *(Html(f"{_cross_play(results, aspect)}<br>") for aspect in ASPECTS),
        ),
        section(
            "Paired differences",
            "In win rate, in the same seats of the same deals. Bold pairs are told apart, as one in twenty equal "
            "pairs will be. The further deals would settle it four times in five, if the difference is as it seems.",
            _pairs(results),
            *map(paragraph, saving(results)),
        ),
        *_telling(results, linked),
        section("Options", options_text(results)),
    )
