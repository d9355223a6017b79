"""One Night's rules, a file for each part of play. `rules.py` puts them in order."""
