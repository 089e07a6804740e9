"""A glossary's terms, as a model can use them."""
