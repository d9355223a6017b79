"""One Night Werewolf (ワンナイト人狼)."""
