"""Reading a file into units, and writing changed targets back into the same bytes."""
