"""Parse trees of source sentences, reduced to the spans that are constituents."""
