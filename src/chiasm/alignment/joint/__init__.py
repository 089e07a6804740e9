"""The joint phrase model of Marcu and Wong (2002), and three ways to train it."""
