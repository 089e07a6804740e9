"""The one exception that stands for a user's mistake."""

from typing import Any, get_args


class ChiasmError(Exception):
    """Bad input or options. The message gives the file, the line, the cause and the remedy."""


class ServerError(ChiasmError):
    """The server of `--base` cannot be used. That is no fault of one file, and stops all work."""


def check_choice(option: str, value: object, literal: Any) -> None:
    if value not in get_args(literal):
        raise ChiasmError(
            f"{option} cannot be {value!r}. Choose from {', '.join(get_args(literal))}."
        )
