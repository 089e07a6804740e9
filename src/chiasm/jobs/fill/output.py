"""An output, as it was found, and replacing it together with its record."""

from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.formats.record import Line, Record
from chiasm.jobs.fill.route import Route
from chiasm.storage.folders import make_folder
from chiasm.storage.output import text_output
from chiasm.text.reading import read_bytes


class Output:
    def __init__(self, route: Route) -> None:
        self._route = route
        #: None if there is no such file yet, or if the output is no file.
        self.content = self._read()
        self.record = Record.of(route.output) if route.output and self.content else Record()

    def make_room(self) -> None:
        if self._route.output and self._route.is_in_folder:
            make_folder(self._route.output.parent)

    def save(self, content: bytes, lines: tuple[Line, ...]) -> None:
        """Write the file and its record. A kill between the two leaves every draft known."""
        if content != self.content:
            if self._read() != self.content:
                raise ChiasmError(
                    f"{self._route.output} was changed while it was being translated, and so is "
                    "not replaced. Run the command again."
                )
            self.make_room()
            with text_output(self._route.output) as out:
                out.buffer.write(content)
                out.flush()
                ours = (line for line in self.record.lines if line.mark in ("draft", "whole"))
                self.save_record(tuple(dict.fromkeys([*lines, *ours])))
        if content != self.content or lines or self.record.lines:
            self.save_record(lines)

    def save_record(self, lines: tuple[Line, ...]) -> None:
        route = self._route
        if route.output and (lines or self.record.lines or not route.is_in_place):
            origin = route.file.resolve() if route.file and route.file.is_file() else None
            if route.is_in_place and any(line.mark != "whole" for line in lines):
                origin = self.record.origin or origin
            replace(self.record, lines=lines, origin=origin).save(route.output)

    def _read(self) -> bytes | None:
        path = self._route.output
        return read_bytes(path) if path and path.is_file() else None
