"""The play page and its server. It needs the `web` extra."""
