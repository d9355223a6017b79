"""One Night's strangers. `deck` reads the names, `table` the observations, `minds` judges, and `player` moves."""

import functools

from hiddenroles.agents.strangers.one_night.minds import MINDS
from hiddenroles.agents.strangers.one_night.player import OneNightStranger

STRANGERS = {name: functools.partial(OneNightStranger, mind=mind) for name, mind in MINDS.items()}
