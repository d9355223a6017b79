"""Mastermind's strangers. `table` reads, `minds` judges, `aims` takes sides, and `player` and `speech` move."""

import functools

from hiddenroles.agents.strangers.mastermind.minds import MINDS
from hiddenroles.agents.strangers.mastermind.player import MastermindStranger

STRANGERS = {name: functools.partial(MastermindStranger, mind=mind) for name, mind in MINDS.items()}
