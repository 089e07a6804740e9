"""From a line to its best hypotheses: reading, gathering rules, and searching."""
