"""From a sentence to the base engine's translations of it, and from those to rules."""
