"""Translating whole files, and leaving all but their text as it is."""
