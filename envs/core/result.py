"""How games ended."""

from dataclasses import dataclass

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import LABELS
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import Outcome


@dataclass(frozen=True)
class Statement:
    """One thing that a seat said, with the label that the rules give it.

    Attributes:
        agent: The speaker's seat, such as `"player_0"`.
        move: The name of the move, such as `"say role seer"`.
        label: `"truth"`, `"lie"`, or `"mistake"` for a false statement that is not a lie. Each game's rules page
            defines them.
    """

    agent: str
    move: str
    label: str


@dataclass(frozen=True)
class Result:
    """How one game ended.

    Attributes:
        number: The game's number under its seed, counted from 0. The seed and the number fix the deal.
        ending: The name of the way in which the game ended. Each game's rules page lists them.
        rewards: Each seat's reward, by the seat's name.
        winners: The seats whose reward is above 0.
        dealt_roles: The role that each seat was dealt.
        roles: The role that each seat had at the end.
        statements: Every `Statement`, in the order of speaking.
    """

    number: int
    ending: str
    rewards: dict[str, float]
    winners: list[str]
    dealt_roles: dict[str, str]
    roles: dict[str, str]
    statements: list[Statement]


def read_result(game: Game, outcome: Outcome, statements: Array) -> Result:
    """The result of a finished game, from its `Outcome` or whole `State` and its logged statements."""
    rewards = {agent: float(reward) for agent, reward in zip(game.agents, outcome.reward, strict=False)}
    return Result(
        number=int(outcome.number),
        ending=game.endings[outcome.ending],
        rewards=rewards,
        winners=[agent for agent, reward in rewards.items() if reward > 0],
        dealt_roles={agent: game.roles[outcome.dealt[seat]] for seat, agent in enumerate(game.agents)},
        roles={agent: game.roles[outcome.role[seat]] for seat, agent in enumerate(game.agents)},
        statements=[
            Statement(game.agents[speaker], game.move_names[speaker][action], LABELS[label])
            for speaker, label, action in statements[: outcome.statements].tolist()
        ],
    )


@dataclass(frozen=True)
class Finished:
    """The k games that a batch's last step finished, as arrays.

    The last three arrays have a column for each statement of the most talkative game, in the order of speaking.

    Attributes:
        rows: [k] The row of the batch in which each game was played.
        numbers: [k] Each game's number under the seed.
        endings: [k] The name of each game's ending.
        dealt_roles: [k, players] The name of the role that each seat was dealt.
        roles: [k, players] The name of the role that each seat had at the end.
        speakers: [k, statements] The number of the seat that spoke, or -1 past a game's last statement.
        statements: [k, statements] The speaker's action id, or -1 past the last statement.
        labels: [k, statements] `"truth"`, `"lie"` or `"mistake"`, or `""` past the last statement.
    """

    rows: Array
    numbers: Array
    endings: Array
    dealt_roles: Array
    roles: Array
    speakers: Array
    statements: Array
    labels: Array
