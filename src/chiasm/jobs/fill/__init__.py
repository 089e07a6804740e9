"""Translating a file or a folder into a target, and keeping all that people wrote there."""
