"""Refusing a flag that is given two values, of which click would silently take the last."""

import copy

import click


def _refuse_repeats(command: click.Command, context: click.Context, words: list[str]) -> None:
    single = [part for part in command.params if isinstance(part, click.Option) and not (part.multiple or part.is_flag)]
    listing = copy.copy(command)  # the same command, but gathering every value
    listing.params = [copy.copy(part) for part in command.params]
    for part, original in zip(listing.params, command.params, strict=True):
        part.multiple |= original in single
    given = listing.make_parser(click.Context(listing, context)).parse_args(list(words))[0]
    for option in single:
        if len(set(given.get(option.name or "", ()))) > 1:
            raise click.UsageError(f"{option.opts[0]} takes one value, but is given more than once")


class StrictGroup(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command is not None:
            _refuse_repeats(command, ctx, words)
        return name, command, words
