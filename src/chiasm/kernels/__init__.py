"""Compiling hot loops with Numba, and the data structures that they share with Python."""
