"""Small encoder-decoders that are trained on the user's own pairs. They need PyTorch."""
