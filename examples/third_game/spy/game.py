"""Spy behind the shared interface: its options, moves, words and parts."""

from hiddenroles.common.checks import check_whole
from hiddenroles.envs.core.actions import Action, at_seats
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import Layout
from hiddenroles.envs.core.options import check_options, whole_option
from hiddenroles.envs.core.parts import Parts
from hiddenroles.envs.core.structs import MAX_SEATS, NONE
from hiddenroles.envs.engine.kernels import Rules
from hiddenroles.envs.rendering.scene import Card, Scene
from hiddenroles.envs.spy import rules


class Wording:
    """In English, whichever language is asked for."""

    def __init__(self, options, language):
        self._players = options["players"]

    def summary(self):
        return [f"One of {self._players} seats is the spy. It is caught if more than half vote for it."]

    def event(self, event):
        return None if event["kind"] == "start" else " ".join(map(str, event.values()))


def build_scene(view, wording, options):
    return Scene("Spy", "", [Card(caption=f"player_{seat}") for seat in range(options["players"])])


def store_deal(options, deal, config):
    """A staged deal is the spy's seat."""
    config.staged_spy = check_whole("deal", deal, 0, options["players"] - 1)


def twin_deals(options, seat, generator):
    """Two deals that look the same from `seat`."""
    return tuple(generator.choice([other for other in range(options["players"]) if other != seat], 2).tolist())


def scripted(game, style):
    """It claims to be a citizen, and votes at random."""
    wanted = [name == "say role citizen" or name.startswith("vote") for name in game.action_names]

    def policy(observation, action_mask):
        weights = action_mask * wanted
        return weights / weights.sum(axis=1, keepdims=True)

    return policy


class Spy(Game):
    name, id, title = "spy", "spy-v0", "Spy"
    declared_options = (whole_option("players", 5, 3, MAX_SEATS, "seats at the table"),)
    sides = {"citizen": "citizens", "spy": "spy"}  # noqa: RUF012
    phases, endings, victors = rules.PHASES, rules.ENDINGS, ("citizens", "spy")
    highest_reward = 1
    events = rules.EVENTS
    rules = Rules(rules.State.dtype, rules.start, rules.legal_moves, rules.play, rules.write_features)
    parts = Parts(Wording, build_scene, store_deal, twin_deals=twin_deals, scripted=f"{__name__}:scripted")

    def __init__(self, given):
        options = check_options(self.declared_options, given)
        players = options["players"]
        claims = [Action(rules.SAY_ROLE, f"say role {name}", subject=role) for role, name in enumerate(rules.ROLES)]
        actions = [Action(rules.PASS, "pass"), *claims, *at_seats(rules.VOTE, "vote", players)]
        axes = {"seat": [f"+{seat}" for seat in range(players)], "role": rules.ROLES, "claim": ["none", *rules.ROLES]}
        self._set_up(options, actions, Layout(rules.Blocks, axes), rules.Config.dtype)
        self.config.staged_spy = NONE
        self.max_statements, self.max_moves, self.max_events = players, 2 * players, 3 * players + 1


GAME = Spy
