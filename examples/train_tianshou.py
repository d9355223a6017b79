"""Self-play with Tianshou's PPO, through its PettingZooEnv. One network plays every seat."""

import logging

import numpy as np
import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import ProbabilisticActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.torch_utils import policy_within_training_step

from common import Audited, Network, check_returns, make_env, masked, parse_arguments, report

ENVS, MOVES_AN_UPDATE = 8, 1024


class Actor(Network):
    """Tianshou's PPO does not look at the mask by itself."""

    def forward(self, obs, state=None, info=None):
        return masked(super().forward(obs.obs), obs.mask), state


class Critic(Network):
    def forward(self, obs):
        return super().forward(obs.obs)


class SeatPPO(PPO):
    """The adapter gives all the rewards with the game's last move, and MultiAgentOnPolicyAlgorithm would show them
    only to the seat that made it. So each move is paid its own seat's final reward, and `gamma=0` adds no more."""

    def _preprocess_batch(self, batch, buffer, indices):
        ends = np.flatnonzero(batch.terminated)
        seats = [int(agent.removeprefix("player_")) for agent in batch.obs.agent_id]
        batch.rew = batch.rew[ends[np.searchsorted(ends, np.arange(len(batch)))], seats]
        batch = super()._preprocess_batch(batch, buffer, indices)
        check_returns(batch.obs.obs, batch.act, batch.returns)
        return batch


def main():
    arguments = parse_arguments(__doc__)
    logging.getLogger("tianshou").setLevel(logging.ERROR)  # it warns about each vector of rewards
    env = make_env(arguments)
    features, actions = len(env.feature_names), len(env.action_names)
    envs = DummyVectorEnv([lambda: PettingZooEnv(make_env(arguments))] * ENVS)
    envs.seed(arguments.seed * ENVS)

    actor = Actor(features, actions)
    policy = ProbabilisticActorPolicy(
        actor=actor,
        dist_fn=lambda logits: torch.distributions.Categorical(logits=logits),
        action_space=env.action_space("player_0"),
        action_scaling=False,
    )
    optimiser = AdamOptimizerFactory(lr=3e-3)
    ppo = SeatPPO(policy=policy, critic=Critic(features, 1), optim=optimiser, gamma=0.0, ent_coef=0.02)
    collector = Collector(ppo, envs, VectorReplayBuffer(ENVS * 8192, ENVS))

    with policy_within_training_step(policy):
        while collector.collect_step < arguments.moves:
            collector.reset(reset_stats=False)
            Audited.earned.clear()
            while len(collector.buffer) < MOVES_AN_UPDATE:
                collector.collect(n_episode=ENVS)  # whole games only
            ppo.update(collector.buffer, batch_size=256, repeat=2)
    report(arguments, lambda observation: Network.forward(actor, observation), collector.collect_step)


if __name__ == "__main__":
    main()
