"""How a translation and a forest show themselves, in a notebook or on a page."""
