"""The pairs that a model was taught: their checks, their links and their phrases."""
