"""Reviewing a file sentence by sentence: splitting it, and joining people's targets back."""
