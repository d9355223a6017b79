"""What a seat or the public should believe about the hidden roles, given a model of how the seats play."""
