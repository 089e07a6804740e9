"""Language codes, as clients spell them: `de`, `deu`, `ger`, `de-AT` and `de_AT`.

Each row of `iso639.tsv` has a language's two-letter code, its three-letter codes and its name.
"""

from dataclasses import dataclass
from pathlib import Path

from typing_extensions import Self

_TABLE = Path(__file__).with_name("iso639.tsv").read_text(encoding="utf-8")
_ROWS = [line.split("\t") for line in _TABLE.splitlines()]
_TWO_LETTERS = {long: short for short, longs, _ in _ROWS for long in longs.split()}
_NAMES = {short: name for short, _, name in _ROWS}


@dataclass(frozen=True)
class Code:
    #: Two letters, if the language has such a code.
    language: str
    #: Script, region and so on, in the case that BCP 47 recommends.
    subtags: tuple[str, ...] = ()

    @classmethod
    def parse(cls, code: str) -> Self:
        language, *subtags = code.strip().lower().replace("_", "-").split("-")
        cased = ({2: tag.upper(), 4: tag.title()}.get(len(tag), tag) for tag in subtags)
        return cls(_TWO_LETTERS.get(language, language), tuple(cased))

    def __str__(self) -> str:
        return "-".join((self.language, *self.subtags))

    @property
    def name(self) -> str:
        name = _NAMES.get(self.language, self.language)
        return f"{name} ({', '.join(self.subtags)})" if self.subtags else name

    @property
    def spellings(self) -> list["Code"]:
        """To be listed. Weblate looks for its own code, and then for the bare language."""
        return [Code(self.language), self] if self.subtags else [self]

    def distance(self, asked: "Code") -> int:
        """Within one language: 0 if equal, 1 if either is bare, and 2 for another region."""
        return 0 if self == asked else 1 + bool(self.subtags and asked.subtags)


UNDETERMINED = Code("und")
