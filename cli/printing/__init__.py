"""Results as a terminal shows them, a module for each kind."""
