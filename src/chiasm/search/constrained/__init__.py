"""Search for a given target, or for a target that opens with given words."""
