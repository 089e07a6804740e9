"""Bringing all of a project's translations up to date with its sources."""
