"""What a string has besides its words: set aside for the model, and put back in a draft."""
