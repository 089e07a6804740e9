"""The one exception that stands for a user's mistake."""


class ChiasmError(Exception):
    """Bad input or options. The message gives the file, the line, the cause and the remedy."""
