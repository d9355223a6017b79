"""What people look at. It draws the data that it is given, and computes no figure."""
