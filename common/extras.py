"""A clear message in place of an import that fails halfway."""

from importlib.util import find_spec


class MissingExtraError(ModuleNotFoundError):
    pass


def _require(what: str, extra: str, *needed: str) -> None:
    missing = [module for module in needed if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"{what} needs the [{extra}] extra ({missing[0]} is not installed); "
            f'in the hiddenroles source folder, run: pip install -c constraints.txt ".[{extra}]"'
        )


def require_training() -> None:
    _require("training", "train", "torch", "stable_baselines3", "sb3_contrib", "matplotlib", "tensorboard")


def require_ray() -> None:
    _require("fanning out", "ray", "ray")


def require_web() -> None:
    _require("play without --terminal", "web", "flask", "waitress", "segno", "psutil")


def require_openspiel() -> None:
    _require("the OpenSpiel game", "openspiel", "pyspiel")
