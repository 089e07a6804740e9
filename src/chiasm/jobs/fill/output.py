"""A job's output, as it was found, and replacing it together with its record."""

from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.formats.record import Line, Record
from chiasm.jobs.fill.job import Job
from chiasm.storage.folders import make_folder
from chiasm.storage.output import text_output
from chiasm.text.reading import read_bytes


class Output:
    def __init__(self, job: Job) -> None:
        self._job = job
        #: None if there is no such file yet, or if the output is no file.
        self.content = self._read()
        self.record = Record.of(job.output) if job.output and self.content else Record()

    def make_room(self) -> None:
        if self._job.output and self._job.is_in_folder:
            make_folder(self._job.output.parent)

    def save(self, content: bytes, lines: tuple[Line, ...]) -> None:
        """Write the file and its record. A kill between the two leaves every draft known."""
        if content != self.content:
            if self._read() != self.content:
                raise ChiasmError(
                    f"{self._job.output} was changed while it was being translated, and so is not "
                    "replaced. Run the command again."
                )
            self.make_room()
            with text_output(self._job.output) as out:
                out.buffer.write(content)
                out.flush()
                ours = (line for line in self.record.lines if line.mark in ("draft", "whole"))
                self.save_record(tuple(dict.fromkeys([*lines, *ours])))
        self.save_record(lines)

    def save_record(self, lines: tuple[Line, ...]) -> None:
        job = self._job
        if job.output and (lines or self.record.lines or not job.is_in_place):
            origin = job.file.resolve() if job.file and job.file.is_file() else None
            if job.is_in_place and any(line.mark != "whole" for line in lines):
                origin = self.record.origin or origin
            replace(self.record, lines=lines, origin=origin).save(job.output)

    def _read(self) -> bytes | None:
        path = self._job.output
        return read_bytes(path) if path and path.is_file() else None
