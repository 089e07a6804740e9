"""Choosing feature weights from k-best lists."""
