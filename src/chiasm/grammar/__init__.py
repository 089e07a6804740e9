"""Synchronous rules: extraction, features and the trie that holds them."""
