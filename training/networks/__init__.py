"""The learner's torch networks, and the compiled code that makes them quick on a CPU."""
