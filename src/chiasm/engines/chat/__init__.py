"""The engine of `--base URL`: a language model on an OpenAI-compatible chat server."""
