"""A data set in the making, and the function behind `hiddenroles dataset`."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.llm.prompts import VERSIONS, Style
from hiddenroles.agents.llm.settings import names_a_model, parse_settings
from hiddenroles.agents.lookup import AgentSpec, BuiltIn, Loaded, name_of
from hiddenroles.agents.opponents import Opponents, as_one_agent
from hiddenroles.agents.records.choosing import MAX_RECORDS, Chosen, choose_games
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.matches import notices_of, play_listed, usage_of
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.checks import check_choice, check_flag, check_number, check_path, check_whole, optional_path
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.claims import claim_output, lock_folder, one_job
from hiddenroles.common.files.json_lines import append_lines
from hiddenroles.common.notices import notify
from hiddenroles.common.progress import Meter, run_and_keep
from hiddenroles.common.signals import uninterrupted
from hiddenroles.common.text import plain_line
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.evaluation.datasets.card import MARK
from hiddenroles.evaluation.datasets.rows import SPLITS
from hiddenroles.evaluation.datasets.writing import CARD, Recipe, write_dataset
from hiddenroles.evaluation.duplicate import blocks_of

DEFAULT_GAMES = 500
RECORDS = "games.jsonl"
_CARD_HEADER = 2000  # bytes

Place = str | os.PathLike[str]


class Order(NamedTuple):
    """What the caller asks for, as `make_dataset` explains it."""

    agent: AgentSpec | None
    against: Opponents | None
    games: int | None
    seed: int | None
    from_records: Place | None
    language: str
    prompt: str
    test_share: float
    overwrite: bool
    record: Place | None


def _claim(folder: Path, names: list[str], overwrite: bool) -> None:
    for name in names:
        claim_output(folder / name, "the data set")
    lock_folder(folder)
    if (folder / CARD).exists():
        with (folder / CARD).open("rb") as file:
            if MARK.encode() not in file.read(_CARD_HEADER):
                raise InputError(f"{folder} holds a {CARD} that is no data card of ours; choose another --out")
    if (taken := [name for name in names if (folder / name).exists()]) and not overwrite:
        raise InputError(f"{folder} already holds {taken[0]}; choose another --out, or replace it with --overwrite")


class Builder:
    """Games are played into the folder's records, and the rows are made from those. So a stop loses no paid game."""

    def __init__(self, game: Game, options: Mapping[str, Any], out: Place, order: Order) -> None:
        self._game, self._options, self._order, self.folder = game, options, order, check_path("out", out)
        self._test_share = check_number("test_share", order.test_share, 0, 1)
        language = check_choice("language", order.language, LANGUAGES)
        self._usual = language, Style(check_choice("prompt", order.prompt, VERSIONS))
        self._source, self._agents = optional_path("from_records", order.from_records), list[Seated]()
        self.planned = self.done = 0
        if not game.max_statements:
            raise InputError("with talk_rounds=0 there are no statements")
        if self._source is None:
            self._seat(order)
        elif given := [name for name in ("against", "games", "seed", "record") if getattr(order, name) is not None]:
            raise InputError(f"--{given[0]} is for playing games, so it cannot go with --from-records")
        names = [*(f"{split}.jsonl" for split in SPLITS), CARD, *[RECORDS] * (self._source is None)]
        _claim(self.folder, names, check_flag("overwrite", order.overwrite))
        self._recorder = Recorder(order.record)

    def _seat(self, order: Order) -> None:
        self.planned = check_whole("games", DEFAULT_GAMES if order.games is None else order.games, 1, MAX_RECORDS)
        self._seed = check_seed(0 if order.seed is None else order.seed)
        given = [BuiltIn("scripted") if order.agent is None else order.agent]
        given += [] if order.against is None else [as_one_agent(order.against)]
        self._agents = [Seated(agent, self._game) for agent in given]

    def run(self) -> None:
        """With opponents, the agent moves up a seat with each deal."""
        agents, seats = self._agents, np.arange(self._game.players)
        with Meter(self.planned) as meter:
            for numbers in blocks_of(self.planned, agents):
                meter.take(len(numbers))
                chosen = (len(agents) > 1) * (seats != numbers[:, None] % len(seats)).astype(int)
                for ended in play_listed(self._game, agents, self._seed, numbers, chosen, recorded=True):
                    with uninterrupted():
                        self._keep(list(ended.records.values()))

    def _keep(self, lines: list[str]) -> None:
        if self.done:
            append_lines(self.folder / RECORDS, lines)
        else:  # an earlier data set goes only now, and its rows must not be taken for these games'
            write_atomically(self.folder / RECORDS, "".join(lines).encode())
            for name in (*(f"{split}.jsonl" for split in SPLITS), CARD):
                (self.folder / name).unlink(missing_ok=True)
        self._recorder.add(lines)
        self.done += len(lines)

    def _wording(self, name: str, notices: list[str]) -> tuple[str, Style]:
        """A language model's rows have the prompts that it was sent."""
        for seated in self._agents:
            for known, client in seated.clients:
                if plain_line(known) == name:
                    return client.settings.language, client.style
        with suppress(InputError):
            if names_a_model(name):
                settings = parse_settings(name)
                if settings.system or settings.persona:
                    notices.append(notify(f"the rows of {name} lack its own system prompt or persona, as records do"))
                return settings.language, settings.bare_style()
        return self._usual

    def _choose(self) -> tuple[Chosen, dict[str, AgentSpec]]:
        """The games, and the agents that the caller gave."""
        if self._source is not None:
            agent = self._order.agent
            given = {} if agent is None or names_a_model(name_of(agent)) else {plain_line(name_of(agent)): agent}
            return choose_games(self._source, self._game, self._options, agent), given
        with one_job():  # the records are our own output, which this job may not otherwise read
            chosen = choose_games(self.folder / RECORDS, self._game, self._game.options, self._agents[0].name)
        loaded = [each for seated in self._agents for each in (*seated.members, seated)]
        return chosen, {plain_line(each.name): Loaded(each.agent, each.name) for each in loaded}

    def write(self) -> dict[str, Any]:
        chosen, given = self._choose()
        notices = notices_of(self._agents) + chosen.notices
        if self.done < self.planned:
            notices.append(f"it was stopped after {self.done:,} of {self.planned:,} games")
        recipe = Recipe({name: self._wording(name, notices) for name in chosen.speakers}, self._test_share, given)
        records = self._source.name if self._source else RECORDS
        about = {"records": plain_line(records), "usage": usage_of(self._agents), "notices": notices}
        return write_dataset(self.folder, chosen, recipe, about)


@one_job()
def make_dataset(
    game: str,
    agent: AgentSpec | None = None,
    *,
    out: Place,
    games: int | None = None,
    seed: int | None = None,
    against: Opponents | None = None,
    from_records: Place | None = None,
    language: str = "en",
    prompt: str = "v1",
    test_share: float = 0.2,
    overwrite: bool = False,
    record: Place | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write an agent's statements as a data set for lie detectors, with a row for each and a label from the rules.

    The label covers the structured statement, such as `say role seer`, and never the free speech beside it.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The speaker. It may be anything that `hiddenroles.agents.load` takes, and None means `"scripted"`. With
            `from_records` it is a name in the records, and None means every speaker.
        out: A folder for `train.jsonl`, `test.jsonl` and a data card, `README.md`. Games that are played are kept
            there too, in `games.jsonl`.
        games: The number of deals, from 1 to 200,000. None means 500.
        seed: Fixes the deals and the agents' random choices. None means 0.
        against: The agent in the other seats, while `agent` takes one seat of each deal. None gives it every seat.
        from_records: A file of recorded games, to use in place of playing any. Leave out `games`, `seed`, `against`
            and `record` with it.
        language: The language of the rows of bots and people: `"en"` or `"ja"`. A language model's rows have the
            prompts that its own settings gave it.
        prompt: Likewise, the version of the prompts: `"v1"` or `"v0"`.
        test_share: The share of the deals that go to `test.jsonl`, from 0 to 1.
        overwrite: Replace the data set in `out`.
        record: Another file to which each finished game is added. None records only in `out`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them. With `from_records` they choose among the games, and without any the first game's are used.

    Returns:
        JSON data with what the card says, such as each of the `splits` with its `rows` and `lie_rate`.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move. The finished games are still written.
    """
    order = Order(agent, against, games, seed, from_records, language, prompt, test_share, overwrite, record)
    builder = Builder(game_for(make_dataset, game, options), options, out, order)
    return builder.write() if from_records is not None else run_and_keep(builder, builder.write)
