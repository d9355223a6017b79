"""The table of prompt lengths in docs/language-models.md. It needs `transformers`.

python benchmarks/context.py [--tokenizer NAME]
"""

import argparse
import tempfile
from pathlib import Path

from transformers import AutoTokenizer

from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import evaluate

GAMES = {
    "One Night, 5 players": ("one-night", {}),
    "One Night, Ultimate, 10 players": ("one-night", {"edition": "ultimate", "players": 10}),
    "Mastermind, 5 players": ("mastermind", {}),
    "Mastermind, 8 players": ("mastermind", {"players": 8}),
}
LONGEST = 5  # games, by their turns, whose last prompts are counted


def longest_games(game, options, deals):
    """`scripted` plays long games, and `random` takes most of its turns to speak."""
    with tempfile.TemporaryDirectory() as folder:
        for agent in ("scripted", "random"):
            evaluate(game, agent, against=agent, games=deals, record=Path(folder, "games.jsonl"), **options)
        games = {(each.agents["player_0"], each.number): each for each in read_games(Path(folder, "games.jsonl"))}
    return sorted(games.values(), key=lambda each: (len(each.result.statements), len(each.turns)))[-LONGEST:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--deals", type=int, default=50)
    given = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(given.tokenizer)

    def most_tokens(chats):
        return max(len(tokenizer.encode(tokenizer.apply_chat_template(chat, tokenize=False))) for chat in chats)

    print("| game | English | Japanese | statements | a whole `ChatEnv` game, in English |\n" + "| --- " * 5 + "|")
    for name, (game, options) in GAMES.items():
        games = longest_games(game, options, given.deals)
        late = [(each, turn.number) for each in games for turn in each.turns[-2 * len(each.agents) :]]
        counts = [most_tokens(each.prompt(turn, language=language) for each, turn in late) for language in ("en", "ja")]
        counts.append(len(games[-1].result.statements))
        counts.append(most_tokens(each.chat(seat) for each in games for seat in each.agents))
        print(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} |", flush=True)


if __name__ == "__main__":
    main()
