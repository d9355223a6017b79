"""Running a game's rules over many games at once: the kernels, their storage, the batch and its threads."""
