"""The learner: how it plays its games, its networks, and how it updates them."""
