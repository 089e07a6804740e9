"""Choosing among the best translations with models that the search cannot hold."""
