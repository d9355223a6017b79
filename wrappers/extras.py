"""A clear message in place of an import that fails halfway."""

from importlib.util import find_spec


class MissingExtraError(ModuleNotFoundError):
    pass


def require_training() -> None:
    needed = ("torch", "stable_baselines3", "sb3_contrib", "matplotlib", "tensorboard")
    missing = [module for module in needed if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"training needs the [train] extra ({missing[0]} is not installed); "
            'in the hiddenroles source folder, run: pip install -c constraints.txt ".[train]"'
        )
