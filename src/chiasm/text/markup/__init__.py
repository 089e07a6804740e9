"""Placeholders and tags: the parts of a segment that are not language."""
