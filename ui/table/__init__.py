"""The table that the play page, the terminal and replay pages draw. All of it is made from views."""
