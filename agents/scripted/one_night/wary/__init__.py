"""The wary player. It has its own kernel, and shares the plain player's ways of reading and of laying out cards."""
