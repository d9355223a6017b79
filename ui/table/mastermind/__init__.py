"""Who Is the Mastermind? on the table."""
