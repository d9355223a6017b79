"""One Night Werewolf on the table."""
