"""What there is to say of one translation."""

from chiasm.translation.picture.explanation import Explanation, Node, explain, roots_of

__all__ = ["Explanation", "Node", "explain", "roots_of"]
