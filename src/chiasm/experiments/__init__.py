"""The papers' experiments, repeated on any corpus."""
