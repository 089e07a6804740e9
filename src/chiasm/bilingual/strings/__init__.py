"""Files of software strings: one parser for each format, for reading and for rewriting."""
