"""A network of your own: attention over seats. It trains, resumes and is evaluated, with no pickle.

    python examples/attention.py [STEPS]

Run it again with more STEPS to train the same run further. From this folder, the commands are:

    hiddenroles train one-night --features-extractor attention:SeatAttention --out runs/attention
    hiddenroles evaluate one-night runs/attention@attention:SeatAttention
"""

import re
import sys
from pathlib import Path

import torch
from gymnasium.spaces import Box
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate
from hiddenroles.training import train

SEAT = re.compile(r"\+(\d)")  # in a feature's name, counted from the observer


class SeatAttention(BaseFeaturesExtractor):
    """A token for each seat, from the features that name that seat first, and one for the table as a whole.

    `feature_names` is filled in by hiddenroles. Other keywords come from `features_extractor_kwargs`.
    """

    def __init__(self, space: Box, feature_names: list[str], width: int = 32, heads: int = 2) -> None:
        owners = [found[1] if (found := SEAT.search(name)) else "table" for name in feature_names]
        groups = [[at for at, owner in enumerate(owners) if owner == token] for token in sorted(set(owners))]
        super().__init__(space, len(groups) * width)
        self.sizes = [len(group) for group in groups]
        self.register_buffer("order", torch.tensor([at for group in groups for at in group]), persistent=False)
        self.embed = torch.nn.ModuleList(torch.nn.Linear(size, width) for size in self.sizes)
        self.attend = torch.nn.TransformerEncoderLayer(width, heads, 2 * width, dropout=0.0, batch_first=True)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        parts = observations.index_select(1, self.order).split(self.sizes, dim=1)
        tokens = torch.stack([embed(part) for embed, part in zip(self.embed, parts, strict=True)], dim=1)
        return self.attend(tokens).flatten(1)


def main() -> None:
    run, steps = Path("runs/attention"), int(sys.argv[1]) if sys.argv[1:] else 500_000
    network = {"features_extractor_class": SeatAttention, "net_arch": [128]}
    train("one-night", policy_kwargs=network, steps=steps, games=200, out=run, resume=run.exists())
    bot = load(run, one_night_v0.env(), features_extractor_class=SeatAttention)
    print(f"lift {evaluate('one-night', bot, seed=1).lift:+.3f}")


if __name__ == "__main__":
    main()
