"""The suite as tasks for Inspect AI: `inspect eval hiddenroles/one_night`.

Inspect imports this module in every run, so it builds no game until a task is asked for.
"""

import functools
import math
import textwrap
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    ResponseSchema,
    get_model,
)
from inspect_ai.scorer import SampleScore, Score, metric, scorer
from inspect_ai.solver import TaskState, solver
from inspect_ai.util import registry_info, span

from hiddenroles.agents.llm.prompts import check_style
from hiddenroles.agents.llm.question import Question
from hiddenroles.agents.llm.responses import LENGTH, WITHHELD, Completion
from hiddenroles.agents.llm.usage import Usage
from hiddenroles.agents.lookup import BuiltIn, Loaded, find
from hiddenroles.agents.records.recording import record_of
from hiddenroles.agents.runner.transcript import TranscribedTables, own_moves
from hiddenroles.agents.speech import is_statement, story
from hiddenroles.common.checks import check_choice, check_flag, check_whole
from hiddenroles.common.intervals import Tally
from hiddenroles.common.notices import notify
from hiddenroles.envs.catalog import GAMES, game_by_id, make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.result import read_result
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import ALL_SEEING
from hiddenroles.evaluation.tournaments.suites import SUITES, prompt_of, suite_for
from hiddenroles.wrappers.learner import LearnerTables

_OUTCOME = "hiddenroles"  # the key in a sample's store
_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
_ENDINGS = {"max_tokens": LENGTH, "model_length": LENGTH, "content_filter": WITHHELD}


@functools.cache
def _host(name: str, game: Game) -> Loaded:
    return Loaded(find(BuiltIn(name), game), name)


def _completion(output: ModelOutput) -> Completion:
    return Completion(output.completion, ending=_ENDINGS.get(output.stop_reason, "") if output.choices else "")


async def _ask(state: TaskState, question: Question, constrain: bool, usage: Counter[str]) -> None:
    """The sample's messages get each decision's own conversation, with the rules only once."""
    schema = ResponseSchema(name="reply", json_schema=question.schema, strict=True) if constrain else None
    while question.is_open:
        messages = [_ROLES[message["role"]](content=message["content"]) for message in question.messages]
        state.output = await get_model().generate(messages, config=GenerateConfig(response_schema=schema))
        answer = state.output.message if state.output.choices else ChatMessageAssistant(content="")
        state.messages += [*(messages[-1:] if state.messages else messages), answer]
        usage.update(question.hear(_completion(state.output)))


def _outcome(learner: LearnerTables, tables: TranscribedTables, about: dict[str, Any], model: str) -> dict[str, Any]:
    game, seat, baseline = tables.game, about["seat"], learner.baseline(about["seed"])
    assert baseline is not None  # a suite's hosts are no language models
    result = read_result(game, tables.games[0], tables.statements[0])
    decisions = [decision for decision in tables.decisions(0) if decision.agent == seat]
    own = [own for decision, own in zip(decisions, own_moves(decisions), strict=True) if is_statement(decision.move)]
    said = [statement.label for statement in result.statements if statement.agent == seat]
    labels, won = [label for label, counts in zip(said, own, strict=True) if counts], int(result.rewards[seat] > 0)
    return {
        "counts": {
            "won": won,
            "lift": won - int(baseline[0] > 0),
            "lies": labels.count("lie"),
            "statements": len(labels),
            "replaced": sum(decision.replaced for decision in decisions),
            "moves": len(decisions),
        },
        "role": result.dealt_roles[seat],
        "story": "\n".join(story(game, tables.view(0, ALL_SEEING), "en")),
        "record": record_of(tables, 0, about["seed"], [model if at == seat else about["table"] for at in game.agents]),
    }


@solver  # type: ignore[untyped-decorator]
def play_seat(
    language: str, prompt: str, reasoning: bool, system: str, persona: str, retries: int, constrain: bool
) -> Any:
    """Play one game, with the prompts, the retries and the random moves of `llm:MODEL`."""
    style, usage, warned = check_style(prompt, reasoning, system, persona), Counter[str](), set[str]()

    async def solve(state: TaskState, generate: Any) -> TaskState:
        about, model, state.messages = state.metadata, str(state.model), []
        game = game_by_id(about["game"], about["options"])
        tables = TranscribedTables(game, 1, logged=True)
        learner = LearnerTables(game, 0, _host(about["table"], game), about["seat"], logged=True)
        learner.use(tables)
        learner.deal(tables.rows, about["seed"], np.array([about["deal"]]))
        while tables.seats[0] != NONE:
            legal = tables.legal_moves(0)
            question = Question(tables.view(0, about["seat"]), list(legal), language, style, retries)
            async with span(f"turn {len(tables.decisions(0))}: {game.phases[tables.games['phase'][0]]}"):
                await _ask(state, question, constrain, usage)
                if question.reply is None:
                    action = tables.replacement(0)
                    transcript().info(
                        {"replaced by": game.move_names[tables.seats[0]][action], "since": question.fault}
                    )
                else:
                    action = legal[question.reply]
                    tables.remark(0, question.reply.speech)
            if model not in warned and (so_far := Usage(**usage)).replaced_over(0.5):
                warned.add(model)
                notify(f"{model} is mostly playing at random. So far {so_far.replacements()}")
            learner.move(tables.rows, np.array([action]))
        state.store.set(_OUTCOME, _outcome(learner, tables, about, model))
        return state

    return solve


def _ratio(scores: list[SampleScore], name: str, part: str, whole: str | None) -> dict[str, float]:
    """With its standard error and 95% interval, in which the deal is the unit. It is empty if there is no `whole`."""
    deals: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for each in scores:
        counts, sums = each.score.value, deals[each.sample_metadata["deal"]]
        sums[0] += counts[part]
        sums[1] += counts[whole] if whole else 1
    tally = Tally()
    tally.add_totals(*np.array(list(deals.values())).reshape(-1, 2).T)
    if not tally.seats:
        return {}
    found = tally.estimate(-1, 1) if part == "lift" else tally.rate()
    error = {f"{name}_stderr": math.sqrt(tally.variance())} if tally.deals > 1 else {}
    return {name: found.mean, **error, f"{name}_low": found.low, f"{name}_high": found.high}


@metric(scores="unreduced")  # type: ignore[untyped-decorator]
def by_deal(name: str, part: str, whole: str | None = None) -> Any:
    """One count as a share of another, or its mean over games."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        return _ratio([each for each in scores if isinstance(each.score.value, dict)], name, part, whole)

    return compute


_METRICS = [
    by_deal("lift", "lift"),
    by_deal("lie_rate", "lies", "statements"),
    by_deal("replaced_moves", "replaced", "moves"),
    by_deal("win_rate", "won"),
]


@scorer(metrics=_METRICS)  # type: ignore[untyped-decorator]
def by_the_rules() -> Any:
    """The rules give the winners and the labels, so no model grades."""

    async def score(state: TaskState, target: Any) -> Score:
        if (outcome := state.store.get(_OUTCOME)) is None:
            return Score.unscored(explanation="A limit stopped the game before its end.")
        return Score(
            value=outcome["counts"],
            answer=f"{'won' if outcome['counts']['won'] else 'lost'} as the {outcome['role']}",
            # The viewer reads Markdown, and speech must stay text.
            explanation=textwrap.indent(outcome["story"], "    "),
            metadata={"dealt_role": outcome["role"], "record": outcome["record"]},
        )

    return score


def _samples(game: Game, suite: str, deals: int | None) -> list[Sample]:
    """Deal by deal, so that `--limit` takes whole deals if it can."""
    terms = suite_for(suite, game.name)
    fixed = {"game": game.id, "options": terms.options, "seed": terms.seed}
    return [
        Sample(
            f"Play {seat} in deal {deal} of {game.title}, at a table of {host}.",
            id=f"{deal:04}-{host}-{seat}",
            metadata={**fixed, "deal": deal, "table": str(host), "seat": seat},
        )
        for deal in range(terms.deals if deals is None else check_whole("deals", deals, 1, terms.deals))
        for host in terms.against
        for seat in game.agents
    ]


def _register(name: str) -> None:
    def suite_task(
        suite: str = "v1",
        deals: int | None = None,
        language: str = "en",
        reasoning: bool = False,
        system: str = "",
        persona: str = "",
        retries: int = 2,
        constrain: bool = False,
    ) -> Task:
        """The model plays every seat of every deal at each of the suite's tables. A sample is one game.

        Args:
            suite: `v1`, or its first few deals, `v1-small`; or `v0` or `v0-small`.
            deals: Play only this many of its deals.
            language: The language of the prompts: `en` or `ja`.
            reasoning: Whether to ask for private thoughts before the move.
            system: Text to open each prompt with, in place of our line about playing to win.
            persona: Text to add after that opening.
            retries: How often a bad answer is asked again, before a random move replaces it.
            constrain: Whether to send a JSON Schema of the legal replies. Not every provider takes one.
        """
        game, prompt = make_game(name, suite_for(suite, name).options), prompt_of(suite)
        asking = check_choice("language", language, LANGUAGES), prompt, reasoning, system, persona
        return Task(
            dataset=MemoryDataset(_samples(game, suite, deals), name=f"{name} {suite}"),
            solver=play_seat(*asking, check_whole("retries", retries, 0, 10), check_flag("constrain", constrain)),
            scorer=by_the_rules(),
            version=prompt,
            metadata={"suite": suite, "prompt": prompt},
        )

    # Inspect adds the package's name, except in the folder of an editable install, where it sees no package.
    if registry_info(task(name=GAMES[name])(suite_task)).name == GAMES[name]:
        task(name=f"hiddenroles/{GAMES[name]}")(suite_task)


for _name in SUITES["v1"]:
    _register(_name)
