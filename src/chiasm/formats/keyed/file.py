"""Files of strings under keys."""

from chiasm.formats.file import File


class KeyedFile(File):
    language: str | None
