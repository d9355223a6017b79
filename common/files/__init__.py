"""Reading and writing files, so that bad input gets one message and nothing is left half-written."""
