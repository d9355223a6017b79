"""Readable transcripts of seeded games. They pin the rules, deals, action ids, features and wording."""

import hashlib
import sys

from hiddenroles.agents.policies.weights import layout_hash
from hiddenroles.envs.catalog import game_of
from variants import ALL_VARIANTS, module


def _digest(*parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()


def transcript(name):
    game, options = ALL_VARIANTS[name]
    language = "ja" if name in ("monster", "mastermind-4") else "en"
    env = module(game).env(render_mode="ansi", viewer="all", language=language, **options)
    env.reset(seed=0)
    lines, told = [f"# {game} {options}, seed 0, layout {layout_hash(game_of(env))}"], 0
    while True:
        story = env.render().splitlines()
        lines += story[told:]
        told = len(story)
        legal = env.legal_moves()
        if not legal:
            break
        arrays = [array.tobytes() for agent in env.agents for array in env.observe(agent).values()]
        # Moves come from a hash, which no release of NumPy can change.
        move = list(legal)[int(_digest(f"{name} {len(lines)}".encode()), 16) % len(legal)]
        checksum = _digest(*arrays, env.state().tobytes())[:8]
        lines.append(f"    > {env.agent_selection}: {move}  (action {legal[move]}, of {len(legal)} legal; {checksum})")
        env.step(legal[move])
    result = env.result()
    lines += [f"# {statement.agent}: {statement.move} = {statement.label}" for statement in result.statements]
    return "\n".join([*lines, f"# {result.ending} {result.rewards}", ""])


if __name__ == "__main__":
    sys.stdout.buffer.write("".join(map(transcript, sys.argv[1:])).encode())
