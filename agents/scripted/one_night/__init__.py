"""The scripted player of One Night Werewolf."""
