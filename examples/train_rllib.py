"""Self-play with RLlib's PPO, through its PettingZooEnv. One network plays every seat."""

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env

from common import Audited, Network, check_returns, make_env, masked, parse_arguments, report
from hiddenroles.common.fan_out import ray_running


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """RLlib's default module does not look at the mask."""

    def setup(self):
        features = self.observation_space["observation"].shape[0]
        self.actor, self.critic = Network(features, int(self.action_space.n)), Network(features, 1)

    def _forward(self, batch, **kwargs):
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: masked(self.actor(seen["observation"]), seen["action_mask"])}

    def _forward_train(self, batch, **kwargs):
        real = batch[Columns.LOSS_MASK]  # RLlib pads each trajectory with one more step
        seen, actions, returns = batch[Columns.OBS]["observation"], batch[Columns.ACTIONS], batch[Columns.VALUE_TARGETS]
        check_returns(seen[real], actions[real], returns[real])
        return self._forward(batch)

    def compute_values(self, batch, embeddings=None):
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def seeded_env(arguments):
    """With `.debugging(seed=...)` and whole episodes, RLlib would seed every reset, and so play one deal for ever."""
    env = PettingZooEnv(make_env(arguments))
    env.reset(seed=arguments.seed)
    return env


def main():
    arguments = parse_arguments(__doc__)
    config = (
        PPOConfig()
        .environment("hiddenroles", disable_env_checking=True)  # its check plays a move that ignores the mask
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(gamma=1.0, lambda_=1.0, lr=3e-3, entropy_coeff=0.02, use_kl_loss=False, clip_param=0.2)
        .training(train_batch_size_per_learner=1024, minibatch_size=256, num_epochs=2)
    )
    # A private helper: ray.init() on loopback, with no usage statistics and no query to a cloud. Use your own.
    with ray_running(True):
        register_env("hiddenroles", lambda _: seeded_env(arguments))
        ppo, moves = config.build_algo(), 0
        while moves < arguments.moves:
            Audited.earned.clear()
            moves = int(ppo.train()["num_env_steps_sampled_lifetime"])
        actor = ppo.get_module("shared").actor
        ppo.stop()
    report(arguments, actor, moves)


if __name__ == "__main__":
    main()
