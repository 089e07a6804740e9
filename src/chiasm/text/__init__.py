"""Reading, tokenising, casing, vocabularies, and text as arrays of ids."""
