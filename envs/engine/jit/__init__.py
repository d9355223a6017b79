"""Turning plain functions into machine code. Every use of Numba's internals is in this folder."""
