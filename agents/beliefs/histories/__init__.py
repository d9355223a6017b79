"""Finding Mastermind games that give a view, by replaying guesses under the real rules and repairing them."""
