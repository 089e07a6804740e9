"""Rewriting files of software strings. Their parsers are in `bilingual/strings/`."""
