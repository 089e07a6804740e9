"""Greedy decoders, which improve a gloss by one change after another."""
