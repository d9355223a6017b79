"""Flags that are given two values. Scripts rely on the last one winning, but click does not say when it has."""

import copy

import click

from hiddenroles.common.errors import quote
from hiddenroles.common.notices import notify

_MEANT_TOGETHER = ("--seat",)  # whoever gives two wants both


def _check_repeats(command: click.Command, context: click.Context, words: list[str]) -> None:
    single = [part for part in command.params if isinstance(part, click.Option) and not (part.multiple or part.is_flag)]
    listing = copy.copy(command)  # the same command, but gathering every value
    listing.params = [copy.copy(part) for part in command.params]
    for part, original in zip(listing.params, command.params, strict=True):
        part.multiple |= original in single
    given = listing.make_parser(click.Context(listing, context)).parse_args(list(words))[0]
    for option in single:
        flag, values = option.opts[0], given.get(option.name or "", ())
        if len(set(values)) > 1:
            if flag in _MEANT_TOGETHER:
                raise click.UsageError(f"{flag} takes one value, but is given more than once")
            last = f", {quote(values[-1])}," if isinstance(values[-1], str) else ""
            notify(f"{flag} is given more than once; only the last{last} is used")


class RepeatCheckingGroup(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command is not None:
            _check_repeats(command, ctx, words)
        return name, command, words
