"""Decoders, and the forests and k-best lists that they share."""
