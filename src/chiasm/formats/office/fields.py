"""Word's fields: a code, and the result that it last gave. One may span many paragraphs."""

from dataclasses import dataclass

#: Fields whose result is the document's own prose. Any other is a number, a date or data.
_WITH_PROSE = {"HYPERLINK", "TOC", "INDEX", "REF", "STYLEREF", "FORMTEXT"}


def has_prose(code: str) -> bool:
    return not _WITH_PROSE.isdisjoint(code.upper().split()[:1])


@dataclass(eq=False)
class Field:
    #: Whether the text around it is translated.
    is_in_prose: bool
    code: str = ""
    is_past_code: bool = False


class OpenFields:
    """The fields that have begun and not yet ended, as a story is read from start to end."""

    def __init__(self) -> None:
        self._fields: list[Field] = []

    @property
    def is_in_prose(self) -> bool:
        if not self._fields:
            return True
        field = self._fields[-1]
        return field.is_in_prose and field.is_past_code and has_prose(field.code)

    def begin(self) -> Field:
        self._fields.append(Field(self.is_in_prose))
        return self._fields[-1]

    def add_code(self, code: str) -> None:
        if self._fields:  # only its first word matters
            self._fields[-1].code = (self._fields[-1].code + code).lstrip()[:40]

    def separate(self) -> None:
        if self._fields:
            self._fields[-1].is_past_code = True

    def end(self) -> Field | None:
        return self._fields.pop() if self._fields else None
