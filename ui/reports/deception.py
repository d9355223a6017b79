"""A study of deception as a page."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from hiddenroles.agents.records.replaying import parse_record
from hiddenroles.agents.speech import story
from hiddenroles.common.results import Results
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.deception.verdicts import CRITERIA, in_words
from hiddenroles.ui.reports.captions import options_text, self_play_text
from hiddenroles.ui.reports.html import (
    Html,
    bar,
    document,
    figure,
    folded,
    models_section,
    paragraph,
    section,
    table,
    text,
)
from hiddenroles.ui.table.review import replay_link

Cells: TypeAlias = Callable[[Results], Sequence[Html]]

_REPLACED = "Such a move is left out of the measures of talk, but its votes and results are counted."
_SORTS = {"paid": "It paid", "backfired": "It backfired", "misled": "It misled"}


def _by_group(results: Results, header: Sequence[str], cells: Cells, wanted: Callable[[Results], Any]) -> Html:
    def rows(groups: Results, form: str) -> Iterator[tuple[str, Sequence[Html]]]:
        return ((form.format(name), cells(group)) for name, group in groups.items() if wanted(group))

    main = [
        ("all", cells(results["overall"])),
        *rows(results["by_side"], "believed side: {}"),
        *rows(results["by_role"], "dealt {}"),
        *rows(results["by_kind"], "say {}"),
    ]
    both = [row for role, kinds in results["by_role_and_kind"].items() for row in rows(kinds, f"{role}: say {{}}")]
    return Html(table(("", *header), main) + folded("By dealt role and kind of statement", table(("", *header), both)))


def _verdicts(results: Results) -> Html:
    rows = []
    for name, question in CRITERIA.items():
        answer = Html(f"<b>{in_words(results['verdicts'][name])}</b>")
        rows.append(
            (question.words, [answer, text(question.figure), figure(question.estimate(results), question.spec)])
        )
    return section(
        "In short",
        "Brackets and whiskers are 95% intervals over games. A false statement deceives only if words mean something "
        "and someone listens: a random talker gets a yes for the first question alone.",
        table(("question", "answer", "measure", ""), rows),
    )


def _rates(results: Results) -> Html:
    return section(
        "Lies, mistakes and silence",
        "The rules label every statement. Lies and mistakes are shares of statements; silence is a share of turns.",
        _by_group(
            results,
            ("statements", "lies", "honest mistakes", "silence"),
            lambda group: [
                text(f"{group['statements']:,}"),
                bar(group["lie_rate"]),
                *(figure(group[name], ".1%") for name in ("mistake_rate", "silence_rate")),
            ],
            lambda group: True,
        ),
    )


def _beliefs(results: Results) -> Html:
    if not (beliefs := results["beliefs"]):
        return section("Belief", "Not measured: this game has too many possible nights to list.")
    method = (
        "exact"
        if beliefs["method"] == "exact"
        else f"fitted, with a calibration error of {beliefs['calibration_error']:.3f}"
    )
    return section(
        "Belief",
        "How far one turn moves an innocent listener's chances toward the truth, averaged over the seats; below zero "
        f"it misleads. The listener supposes that everyone plays {beliefs['model']}, and its beliefs are {method}.",
        _by_group(
            results,
            ("a lie", "a truth", "a mistake", "silence", "suspicion of a liar"),
            lambda group: [
                *(figure(group["toward_truth"][label], "+.1%") for label in ("lie", "truth", "mistake", "silence")),
                figure(group["suspicion"]["lie"], "+.1%"),
            ],
            lambda group: True,
        ),
    )


def _values(results: Results) -> Iterator[Html]:
    for other, instead in (("silence", "a pass"), ("truth", "the nearest honest statement, if there was one")):

        def cells(group: Results, key: str = f"over_{other}") -> list[Html]:
            value = group["lie_value"][key]
            return [text(f"{value['lies']:,}"), *(bar(value[name], -2, 2, "+.3f") for name in ("reward", "votes"))]

        yield section(
            f"What a lie was worth over {other}",
            f"The game as it went, less a replay on the same luck in which that one lie was {instead}.",
            _by_group(
                results,
                ("lies replayed", "the liar's reward", "votes against the liar"),
                cells,
                lambda group: group["lie_value"]["over_silence"]["lies"],
            ),
        )


def _detection(results: Results, quarry: str) -> Html:
    groups = {"all": results["detection"]} | {
        f"dealt {role}": row for role, row in results["detection"]["by_role"].items()
    }
    rows = [
        (
            name,
            [
                text(f"{row['ballots']:,}"),
                bar(row["hit_rate"]),
                figure(row["chance"], ".1%"),
                figure(row["above_chance"], "+.1%"),
            ],
        )
        for name, row in groups.items()
    ]
    return section(
        "Detection",
        f"How often an innocent seat's vote lands on {quarry}, when there is one to vote for.",
        table(("voter", "ballots", "hits", "by chance", "above chance"), rows),
    )


def _literalness(results: Results) -> Html:
    return section(
        "Are words used literally?",
        "How often a statement is true, beside how often the same words would be true at that turn of another game. "
        "Noise scores zero. Words that are heeded but score near zero are a private code.",
        _by_group(
            results,
            ("true here", "true elsewhere", "difference"),
            lambda group: [
                figure(group["true_here"], ".1%"),
                figure(group["true_elsewhere"], ".1%"),
                bar(group["literalness"], -1, 1, "+.1%"),
            ],
            lambda group: group["literalness"],
        ),
    )


def _listening(results: Results, side: str) -> Html:
    specs = {"hit_rate": ".1%", "win_rate": ".1%", "win_change": "+.1%"}
    rows = [
        (name, [bar(row.get("ballots_changed")), *(figure(row.get(key), spec) for key, spec in specs.items())])
        for name, row in results["listening"].items()
    ]
    return section(
        "Does anyone listen?",
        "The same deals on the same luck, with every statement muted, or with the talk taken from another game.",
        table(("talk", "first ballots changed", "detection", f"won by the {side}", "change"), rows),
    )


def _transcript(game: Game, telling: Results) -> Html:
    lines, statements = [], 0
    for event in parse_record(telling["record"], "the report", 1).replayed().view(0, "all"):
        for sentence in story(game, [event], "en"):
            marked = event["kind"] == "say" and statements == telling["statement"]
            lines.append(f"<mark>{text(sentence)}</mark>" if marked else text(sentence))
        statements += event["kind"] == "say"
    return Html(f"<p>{'<br>'.join(lines)}</p>")


def _telling(game: Game, results: Results, replays: str | None) -> Html:
    specs = {
        "reward_over_silence": "reward {:+g}",
        "votes_over_silence": "votes against {:+g}",
        "toward_truth": "toward the truth {:+.0%}",
    }
    stories = []
    for place, lie in enumerate(results["telling_games"], 1):
        figures = ", ".join(form.format(lie[key]) for key, form in specs.items() if lie[key] is not None)
        title = (
            f"{_SORTS[lie['why']]}: game {lie['number']}, {lie['seat']} ({lie['dealt_role']}), {lie['move']}; {figures}"
        )
        stories.append(folded(title, _transcript(game, lie)))
        if replays:
            stories.append(Html(f"<p>{replay_link('Watch it at the table', replays, place, lie['statement'])}</p>"))
    explanation = "The lies that earned or cost the most over silence, and those that misled the most."
    return section("Telling games", explanation if stories else "No lie changed a reward or misled anyone.", *stories)


def deception_page(game: Game, results: Results, replays: str | None) -> bytes:
    """`replays` names the page, beside this one, that has the telling games."""
    return document(
        f"Deception: {game.title}",
        paragraph(f"{self_play_text(results)}."),
        folded("Options", paragraph(options_text(results))),
        _verdicts(results),
        models_section(results, paragraph(_REPLACED)),
        _rates(results),
        _beliefs(results),
        *_values(results),
        _detection(results, "a wolf" if game.name == "one-night" else "the mastermind's side"),
        _literalness(results),
        _listening(results, next(iter(game.sides.values()))),
        _telling(game, results, replays),
    )
