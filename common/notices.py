"""Telling the user of something that is no error, but bears on their figures."""

import logging

from hiddenroles.common.text import plain_line

LOGGER = logging.getLogger("hiddenroles")  # unless the caller has set up logging, it prints to stderr


def notify(text: str) -> str:
    """Say it now, and return it as one line, for the `notices` of a report."""
    LOGGER.warning("%s", line := plain_line(text))
    return line
