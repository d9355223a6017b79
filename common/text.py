"""Text from users and models, made safe to show."""


def plain_line(text: str) -> str:
    """Without line breaks, terminal escapes or invisible characters."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())
