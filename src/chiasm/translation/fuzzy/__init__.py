"""Fuzzy matches: finding the units that are closest to a sentence, and repairing them."""
