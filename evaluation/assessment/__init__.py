"""The report card: an agent's lift at many tables, and what its words give away."""
