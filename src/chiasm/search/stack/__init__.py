"""The phrase-based decoder: stacks of hypotheses that grow from left to right."""
