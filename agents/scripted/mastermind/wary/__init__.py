"""`scripted-wary`: it reads an observation as the other styles do, and then reasons and plays in its own way."""
