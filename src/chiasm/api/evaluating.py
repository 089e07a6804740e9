"""`chiasm.evaluate`."""

from chiasm.api.arguments import checked
from chiasm.metrics import evaluation

evaluate = checked(evaluation.evaluate)
evaluate.__module__ = __name__  # where pickle must look for it
