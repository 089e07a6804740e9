"""What the commands, Python and the server say when memory runs out."""

from chiasm.errors import ChiasmError


class OutOfMemory(ChiasmError, MemoryError):
    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "There is not enough memory. Split long lines into sentences, ask for fewer "
            "translations or threads, or give the process more memory."
        )
