"""Text and pictures of a game, made from one view."""
