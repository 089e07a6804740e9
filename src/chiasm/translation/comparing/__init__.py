"""Comparing a finished translation with its source, by what a model has seen of their words."""
