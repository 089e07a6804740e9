"""Making a memory from a file and its translation."""
