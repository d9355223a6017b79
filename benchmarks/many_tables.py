"""How soon the play server answers with 32 tables open, three people at each. Needs the `web` extra.

python benchmarks/many_tables.py [GAME] [SECONDS]

Each person is a thread that asks for news as a page does, and moves at random after a few seconds' thought.
"""

import http.client
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import numpy as np
import psutil

TABLES, PEOPLE = 32, 3
POLL, THOUGHT = 0.4, (1.0, 5.0)  # seconds


def post(connection: http.client.HTTPConnection, path: str, body: object, key: str = "") -> Any:
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    connection.request("POST", path, json.dumps(body), headers)
    response = connection.getresponse()
    answer = json.load(response)
    if response.status > 201:
        raise RuntimeError(f"{response.status}: {answer}")
    return answer


def person(port: int, token: str, until: float, waits: dict[str, list[float]]) -> None:
    chance, seen, due = random.Random(token), 0, None
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        time.sleep(chance.uniform(0, THOUGHT[1]))
        post(connection, f"/games/{token}/join", {})
        position = {"question": None, "over": False}
        while not position["over"] and (now := time.monotonic()) < until:
            route, body = "advance", {"seen": seen}
            if question := position["question"]:
                due = due or now + chance.uniform(*THOUGHT)
                if now > due:
                    route, due = "move", None
                    body |= {"turn": position["turn"], "move": chance.choice(question[1])[0]}
            position = post(connection, f"/games/{token}/{route}", body)
            waits[route].append(time.monotonic() - now)
            seen += len(position["frames"])
            time.sleep(0 if position["frames"] else POLL)


def measure(game: str, seconds: float, server: psutil.Process, port: int, key: str) -> None:
    tokens, waits = [], defaultdict(list)
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as host:
        for _ in range(TABLES):
            table = post(host, "/games", {"game": game, "people": PEOPLE}, key)["table"]
            tokens += [link["token"] for link in post(host, f"/tables/{table}/watch", {}, key)["links"]]
    began, used = time.monotonic(), sum(server.cpu_times()[:2])
    with ThreadPoolExecutor(len(tokens)) as pool:
        list(pool.map(lambda token: person(port, token, began + seconds, waits), tokens))
    for route, found in waits.items():
        median, high, most = 1000 * np.percentile(found, [50, 95, 100])
        print(f"{game}, {route}: median {median:.0f} ms, 95% {high:.0f}, most {most:.0f} ({len(found):,} times)")
    busy = (sum(server.cpu_times()[:2]) - used) / (time.monotonic() - began)
    print(f"The server used {busy:.0%} of a core, and {server.memory_info().rss / 2**20:.0f} MB.")


def main(game: str = "one-night", seconds: str = "40") -> None:
    with tempfile.TemporaryDirectory() as state:
        command = [sys.executable, "-m", "hiddenroles.cli", "play", game, "--no-browser", "--state", state]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
            try:
                link = next(filter(None, (re.search(r":(\d+)/#host=(\S+)", line) for line in server.stderr)))
                measure(game, float(seconds), psutil.Process(server.pid), int(link[1]), link[2])
            finally:
                server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
