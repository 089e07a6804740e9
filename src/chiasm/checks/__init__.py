"""Checks of a translation, whoever wrote it: a unit goes in, and its faults come out."""
