"""Translating into a given target, or into one that opens with what the user has typed."""
