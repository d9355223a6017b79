"""How games ended."""

from dataclasses import dataclass

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import LABELS
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import Record


@dataclass(frozen=True)
class Statement:
    agent: str
    move: str
    label: str  # "truth", "lie" or "mistake"


@dataclass(frozen=True)
class Result:
    """One finished game."""

    number: int  # the game's number under its seed
    ending: str
    rewards: dict[str, float]
    winners: list[str]
    dealt_roles: dict[str, str]
    roles: dict[str, str]
    statements: list[Statement]


def read_result(game: Game, outcome: Record, statements: Array) -> Result:
    """`outcome` is any record with the OUTCOME fields."""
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
    """The k games of a batch that its last step finished, as arrays."""

    rows: Array  # [k] where in the batch each was played
    numbers: Array  # [k]
    endings: Array  # [k] names
    dealt_roles: Array  # [k, players] names
    roles: Array  # [k, players] names
    speakers: Array  # [k, statements] seats, in the order of speaking; -1 past a game's last statement
    statements: Array  # [k, statements] the speaker's action id; -1 past the last
    labels: Array  # [k, statements] "truth", "lie" or "mistake"; "" past the last
