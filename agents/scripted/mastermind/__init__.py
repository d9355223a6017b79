"""The scripted player of Who Is the Mastermind?."""
