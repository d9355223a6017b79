"""The leak check: twin games that a seat cannot tell apart must hand it the same things."""
