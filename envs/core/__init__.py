"""What a game is made of: the `Game` interface, options, features, actions, events and random streams."""
