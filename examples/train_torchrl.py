"""Self-play with TorchRL's PPO loss, through its PettingZooWrapper. One network plays every seat."""

import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import MarlGroupMapType, PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from common import Audited, Network, check_returns, make_env, parse_arguments, report

MOVES_AN_UPDATE = 1024
OBSERVATION = ("observation", "observation")


def main():
    arguments = parse_arguments(__doc__)
    game = make_env(arguments)
    features, actions = len(game.feature_names), len(game.action_names)
    env = PettingZooWrapper(game, use_mask=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, seed=arguments.seed)

    network = Network(features, actions)
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], ["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(Network(features, 1), [OBSERVATION], ["state_value"])
    advantage = GAE(gamma=1.0, lmbda=1.0, value_network=critic, deactivate_vmap=True)
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.02, normalize_advantage=True)
    optimiser = torch.optim.Adam(loss.parameters(), 3e-3)

    def policy(step):
        actor(step["agents"])
        return step

    @torch.no_grad()
    def play_game():
        """Every step has a row for each seat, and the last holds all the rewards. So returns are summed along each
        seat's own column, and only then are the waiting seats' rows, whose actions were ignored, dropped."""
        steps = env.rollout(100_000, policy, trust_policy=True)
        seats = steps["agents"].set("next", steps["next", "agents"])  # [step, seat]
        seats = advantage(seats.transpose(0, 1).contiguous(), time_dim=1)
        return seats[seats["mask"]].exclude("next")

    moves = 0
    while moves < arguments.moves:
        Audited.earned.clear()
        batch = play_game()
        while len(batch) < MOVES_AN_UPDATE:
            batch = torch.cat([batch, play_game()])
        check_returns(batch[OBSERVATION], batch["action"], batch["value_target"])
        for _ in range(2):
            for rows in torch.randperm(len(batch)).tensor_split(len(batch) // 256):
                terms = loss(batch[rows])
                optimiser.zero_grad()
                (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
                optimiser.step()
        moves += len(batch)
    report(arguments, network, moves)


if __name__ == "__main__":
    main()
