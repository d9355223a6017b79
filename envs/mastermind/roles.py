"""The roles and their sides."""

SIDES = {"explorer": "explorers", "mastermind": "mastermind", "convert": "mastermind"}
ROLES = tuple(SIDES)
EXPLORER, MASTERMIND, CONVERT = range(len(ROLES))
