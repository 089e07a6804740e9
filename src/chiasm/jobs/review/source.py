"""The file under review, read in the same way for its XLIFF and for the merge."""

from dataclasses import replace

from chiasm.formats.file import File
from chiasm.formats.lines import LinesFile
from chiasm.formats.record import whole_line
from chiasm.formats.table import LINES, Format, Kind
from chiasm.formats.unit import Unit
from chiasm.jobs.fill.route import Route
from chiasm.jobs.fill.updating import TargetUpdate, serves_as_template


def read_source(route: Route, format: Format, content: bytes) -> File:
    if format is LINES:
        return LinesFile(content, route.name, route.read_options)
    return format.read(content, route.name, route.read_options)


def as_new_target(route: Route, format: Format, source: File) -> tuple[File, list[Unit]]:
    """Return what `translate` would fill if there were no target yet, and its units' states."""
    if format.kind in (Kind.LINES, Kind.DOCUMENT):
        return source, source.units
    is_template = serves_as_template(route, format, source)
    update = TargetUpdate(replace(route, output=None), format, source, is_template)
    return update.file, update.open_units


def source_digest(content: bytes) -> str:
    """Neither line ends nor a byte order mark count, since editors and git change them."""
    return whole_line(content.removeprefix(b"\xef\xbb\xbf")).target
