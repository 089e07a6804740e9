"""A toy binary format: deflated UTF-8 text, whose translation is written in capitals."""

import zlib

from chiasm.formats.file import File
from chiasm.formats.unit import Unit


class ShoutingFile(File):
    def _read_units(self):
        yield Unit(zlib.decompress(self.content).decode(), id="all")

    def _rewritten(self, targets):
        return zlib.compress(str(targets["all"]).upper().encode())

    def _outline(self, written):
        return self.units[0].source.count("\n")


class LossyFile(ShoutingFile):
    def _rewritten(self, targets):
        return zlib.compress(b"one line")
