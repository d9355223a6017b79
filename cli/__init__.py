"""The `hiddenroles` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext

import click

from hiddenroles.cli.progress import showing_progress
from hiddenroles.cli.repeats import RepeatCheckingGroup
from hiddenroles.cli.streams import outliving_readers, printing_notices
from hiddenroles.common.console import explain_loss, use_stand_ins
from hiddenroles.common.errors import InputError
from hiddenroles.common.extras import MissingExtraError
from hiddenroles.common.files.claims import one_job
from hiddenroles.common.signals import as_command, sigterm_as_ctrl_c
from hiddenroles.common.text import plain_line

__all__ = ["main"]

_MISTAKE, _INTERRUPTED, _TERMINATED = 2, 130, 143


def _all_commands() -> list[click.Command]:
    """Each module of `commands` defines the command of its name."""
    package = importlib.import_module(f"{__name__}.commands")
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    return [getattr(importlib.import_module(f"{package.__name__}.{name}"), name) for name in names]


@click.group(
    cls=RepeatCheckingGroup, commands=_all_commands(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="hiddenroles")
def _commands() -> None:
    """Hidden-role card games for training and measuring bots. GAME is one-night or mastermind."""


def _complain(message: str) -> int:
    print(f"hiddenroles: {plain_line(message)}", file=sys.stderr)
    return _MISTAKE


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the `hiddenroles` command.

    Args:
        arguments: The words after the command's name, such as `["watch", "one-night"]`. None reads `sys.argv`.

    Returns:
        The exit status: 0 for success, 2 for bad input, which is explained on stderr, 130 after Ctrl-C, and 143 after
        SIGTERM.
    """
    use_stand_ins()
    with as_command() if arguments is None else nullcontext(None) as stopped, sigterm_as_ctrl_c() as terminated:
        status = _run(arguments)
        status = _TERMINATED if terminated() else status
    if stopped and status in (_INTERRUPTED, _TERMINATED):
        stopped(status)
    return status


def _run(arguments: Sequence[str] | None) -> int:
    try:
        with outliving_readers(), printing_notices(), one_job(), showing_progress():
            status = int(_commands.main(arguments, "hiddenroles", standalone_mode=False) or 0)
        explain_loss()
        return status
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
        return 0
    except click.ClickException as error:
        return _complain(error.format_message())
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except (InputError, MissingExtraError, OSError) as error:
        if os.environ.get("HIDDENROLES_TRACEBACK"):
            raise
        return _complain(str(error))
