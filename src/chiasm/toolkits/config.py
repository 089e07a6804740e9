"""What the toolkits' configuration files share: settings that know their line, and their values."""

import logging
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.search.beam import UNLIMITED
from chiasm.text.excerpts import abridged
from chiasm.text.reading import iter_lines

#: Scores are summed in 32 bits in places, which larger weights and values would overflow.
LARGEST_NUMBER = 1e15


def notify(message: str) -> None:
    logging.getLogger("chiasm").info(message)


def notify_unused(path: Path, what: str, names: Iterable[str]) -> None:
    if listed := ", ".join(dict.fromkeys(names)):
        notify(f"{path}: {what}: {listed}.")


def notify_ignored(path: Path, names: Iterable[str]) -> None:
    notify_unused(path, "these settings change no score, and are not carried over", names)


@dataclass(frozen=True)
class Setting:
    path: Path
    line: int
    key: str
    value: str

    def error(self, message: str) -> ChiasmError:
        return ChiasmError(f"{self.path}, line {self.line}: {abridged(message)}")

    def part(self, key: str, value: str) -> "Setting":
        """Return another setting on the same line."""
        return replace(self, key=key, value=value)

    def unsupported(self) -> ChiasmError:
        return self.error(
            f"the setting {self.key} is not supported, and could change translations. "
            "Remove it to import the model without it."
        )

    def require(self, allowed: Collection[str], remedy: str) -> None:
        if self.value not in allowed:
            raise self.error(f"{self.key} = {self.value} is not supported. {remedy}")

    def number(self) -> float:
        try:
            number = float(self.value)
        except ValueError:
            number = math.nan
        if not abs(number) <= LARGEST_NUMBER:
            raise self.error(f"{self.key} is {self.value!r}. Give a number of ordinary size.")
        return number

    def count(self) -> int:
        if not re.fullmatch("[0-9]{1,18}", self.value):
            raise self.error(f"{self.key} is {self.value!r}. Give a whole number, 0 or more.")
        return int(self.value)

    def limit(self) -> int:
        """Read the value as a limit, where 0 stands for none."""
        return min(self.count() or UNLIMITED, UNLIMITED)

    def file(self) -> Path:
        """Read the value as a path relative to the configuration.

        A moved model's files are also sought beside it.
        """
        named = self.path.parent / self.value
        beside = self.path.parent / re.split(r"[/\\]", self.value)[-1]
        for candidate in (named, beside):
            # Moses finds `table.gz` under the name `table`.
            for path in (candidate, Path(f"{candidate}.gz")):
                if self.value and self._exists(path):
                    if candidate != named:
                        notify(f"{self.path}: {self.value} is missing. Using {path}.")
                    return path
        raise self.error(
            f"there is no file {self.value!r}. Correct the path, or put the file beside "
            f"{self.path.name}."
        )

    def _exists(self, path: Path) -> bool:
        try:
            if path.is_dir():
                raise self.error(
                    f"{path} is a folder. Binary and packed models cannot be read: name the text "
                    "file that it was made from."
                )
            return path.exists()
        except OSError as error:
            raise self.error(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def filled_lines(path: Path, trailing_comments: bool = True) -> Iterator[Setting]:
    """Yield each line that is neither blank nor a comment, as a value without a key."""
    for number, line in enumerate(iter_lines(path), 1):
        text = (line.partition("#")[0] if trailing_comments else line).strip()
        if text and not text.startswith("#"):
            yield Setting(path, number, "", text)


def named_weight(line: Setting) -> tuple[str, float]:
    """Parse a weight from `name value` or `name=value`."""
    fields = re.split(r"[ \t=]+", line.value)
    if len(fields) != 2:
        raise line.error("expected a feature's name and its weight. Correct or remove the line.")
    return fields[0], line.part(f"the weight of {fields[0]}", fields[1]).number()


def dashed_options(
    setting: Setting, words: list[str], known: Collection[str]
) -> dict[str, Setting]:
    """Parse options from `-key value -key value`."""
    options = {}
    for place in range(0, len(words), 2):
        key = words[place]
        if key not in known:
            raise setting.part(key, "").unsupported()
        if place + 1 == len(words):
            raise setting.error(f"{key} has no value. Give it one.")
        options[key] = setting.part(key, words[place + 1])
    return options
