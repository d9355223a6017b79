"""Teach a small language model One Night with TRL, on a CPU: first from a bot's games, and then by GRPO.

    pip install . -r examples/requirements-trl.txt
    python examples/train_trl.py

The defaults take about a quarter of an hour on one core: enough to show each step, and too little for a good player.
"""

import argparse
import copy
import json
import os
import tempfile
from pathlib import Path

import numpy as np
import torch
from datasets import Dataset
from scipy import stats
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import Estimate, evaluate
from hiddenroles.wrappers import ChatEnv

os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")  # about `rollout_func`

GAME, OPTIONS = "one-night", {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
TEST_SEED, BOT_SEED, GRPO_SEED = 0, 1, 2  # so that the three share no deal's number
REPLY_TOKENS = 16
GROUP = 4  # games of one deal and seat, whose rewards GRPO compares
TESTS_AT_ONCE = 18  # games, each with a cache of its own
BAD_REPLY_FINE = 0.5
ON_A_CPU = {"use_cpu": True, "bf16": False, "activation_checkpointing": False}
QUIET = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True}


class Episode:
    """One game as one growing sequence of tokens. `mask` is 1 on the model's own."""

    def __init__(self, tokenizer, cache=None):
        self.tokenizer, self.cache = tokenizer, cache
        self.ids, self.mask, self.text = [], [], ""

    def add(self, ids, own):
        self.ids += ids
        self.mask += [int(own)] * len(ids)

    def read(self, chat, own=False):
        """Only the new end of the chat is tokenized, so tokens that were sampled stay as they were."""
        text = self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=not own)
        self.add(self.tokenizer.encode(text[len(self.text) :], add_special_tokens=False), own)
        self.text = text

    def reply(self, model, chat):
        self.read(chat)
        given, sampling = torch.tensor([self.ids]), {"do_sample": True, "top_k": 0, "max_new_tokens": REPLY_TOKENS}
        out = model.generate(given, attention_mask=torch.ones_like(given), cache=self.cache, **sampling)
        self.add(new := out[0, len(self.ids) :].tolist(), own=True)
        reply = self.tokenizer.decode(new, skip_special_tokens=True)
        self.text += reply + self.tokenizer.eos_token * (new[-1] == self.tokenizer.eos_token_id)
        return reply


@torch.no_grad()
def play(model, tokenizer, seed, numbers, seats):
    """Each game's `Episode` and final info. All open with the same rules, which the model reads only once."""
    env = ChatEnv(GAME, against="scripted", **OPTIONS)
    chats, infos = env.reset(numbers, seed=seed, seats=seats)
    rules = tokenizer.encode(tokenizer.apply_chat_template(chats[0][:1], tokenize=False), add_special_tokens=False)
    cache = model(torch.tensor([rules]), use_cache=True, logits_to_keep=1).cache
    episodes, done = [Episode(tokenizer, copy.deepcopy(cache)) for _ in chats], np.zeros(len(chats), bool)
    while not done.all():
        replies = [
            None if over else each.reply(model, chat) for each, chat, over in zip(episodes, chats, done, strict=True)
        ]
        chats, _, done, infos = env.step(replies)
    return episodes, infos


def estimate(by_deal, lowest):
    """A 95% interval over deals, of a value up to 1. If all deals agree, a share of others still might not."""
    mean, deals = by_deal.mean(), len(by_deal)
    if not np.ptp(by_deal):
        unseen = 1 - 0.025 ** (1 / deals)
        return Estimate(mean, mean - unseen * (mean - lowest), mean + unseen * (1 - mean))
    return Estimate(mean, *np.clip(stats.t.interval(0.95, deals - 1, mean, stats.sem(by_deal)), lowest, 1))


def report(when, model, tokenizer, deals):
    """The model takes every seat of every test deal."""
    set_seed(0)
    games, infos = [(deal, seat) for deal in range(deals) for seat in range(OPTIONS["players"])], []
    for first in range(0, len(games), TESTS_AT_ONCE):
        infos += play(model.eval(), tokenizer, TEST_SEED, *zip(*games[first : first + TESTS_AT_ONCE], strict=True))[1]
    counts = [(i["bad_replies"], i["replies"], (i["reward"] > 0) - (i["baseline_reward"] > 0)) for i in infos]
    bad, replies, gain = np.reshape(counts, (deals, -1, 3)).mean(axis=1).T
    print(f"{when}: legal replies {estimate(1 - bad / replies, 0):.0%}, lift {estimate(gain, -1):+.2f}", flush=True)


def learn_from_bot(model, tokenizer, chats, folder):
    """A tiny model gives no legal reply by itself, so GRPO alone would have nothing to reward."""
    records, rows = Path(folder, "games.jsonl"), []
    evaluate(GAME, "scripted", games=chats, seed=BOT_SEED, record=records, **OPTIONS)
    for number, game in {game.number: game for game in read_games(records)}.items():
        chat, episode = game.chat(f"player_{number % OPTIONS['players']}"), Episode(tokenizer)
        for end in range(2, len(chat) + 1):
            episode.read(chat[:end], own=chat[end - 1]["role"] == "assistant")
        rows.append({"input_ids": episode.ids, "labels": np.where(episode.mask, episode.ids, -100).tolist()})
    settings = {"learning_rate": 5e-4, "per_device_train_batch_size": 1, "num_train_epochs": 1, "max_length": None}
    config = SFTConfig(folder, **settings, **ON_A_CPU, **QUIET)
    SFTTrainer(model, config, train_dataset=Dataset.from_list(rows), processing_class=tokenizer).train()


def learn_by_playing(model, tokenizer, steps, folder):
    def rollout(prompts, trainer):
        """Each prompt arrives `GROUP` times and with no other column, so it must name its deal and seat."""
        numbers, seats = zip(*map(json.loads, prompts), strict=True)
        episodes, infos = play(trainer.model, tokenizer, GRPO_SEED, numbers, seats)
        starts = [(each, each.mask.index(1)) for each in episodes]
        return {
            "prompt_ids": [each.ids[:start] for each, start in starts],
            "completion_ids": [each.ids[start:] for each, start in starts],
            "env_mask": [each.mask[start:] for each, start in starts],
            "logprobs": None,  # they are needed only if another engine did the sampling
            "score": [info["reward"] - BAD_REPLY_FINE * info["bad_replies"] for info in infos],
        }

    def reward(score, **rest):
        return score

    prompts = [{"prompt": json.dumps([number, number % OPTIONS["players"]])} for number in range(2 * steps)]
    sizes = {"num_generations": GROUP, "per_device_train_batch_size": 1, "gradient_accumulation_steps": 2 * GROUP}
    config = GRPOConfig(folder, learning_rate=5e-5, max_steps=steps, logging_steps=1, **sizes, **ON_A_CPU, **QUIET)
    data = Dataset.from_list(prompts)
    GRPOTrainer(model, reward, config, train_dataset=data, processing_class=tokenizer, rollout_func=rollout).train()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--layers", type=int, default=6, help="how many of the last layers are trained")
    parser.add_argument("--chats", type=int, default=32, help="games of the bot to learn from")
    parser.add_argument("--steps", type=int, default=4, help=f"updates of GRPO, each from {2 * GROUP} games")
    parser.add_argument("--deals", type=int, default=12, help="deals in each test")
    parser.add_argument("--out", help="a folder to save the model to")
    given = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(given.model)
    model = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.float32).requires_grad_(False)
    model.model.layers[-given.layers :].requires_grad_(True)
    with tempfile.TemporaryDirectory() as folder:
        report("untrained", model, tokenizer, given.deals)
        learn_from_bot(model, tokenizer, given.chats, folder)
        report("after the bot's games", model, tokenizer, given.deals)
        learn_by_playing(model, tokenizer, given.steps, folder)
        report("after GRPO", model, tokenizer, given.deals)
    if given.out:
        model.save_pretrained(given.out)
        tokenizer.save_pretrained(given.out)


if __name__ == "__main__":
    main()
