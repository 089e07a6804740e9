"""Where an output may go: under a name of its format, and never onto a source."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.record import Record
from chiasm.formats.table import LINES, Format, format_by_suffix, format_suffix, is_for_translating
from chiasm.jobs.fill.route import Route
from chiasm.storage.output import check_writable


def check_output(route: Route, format: Format) -> None:
    if route.output is None:
        return
    if route.file and not route.is_in_place:
        check_apart([route.file], [route.output])
    if not is_for_review(route, format):
        _check_suffix(route, route.output, format)
    check_writable(route.output)


def is_for_review(route: Route, format: Format) -> bool:
    """Tell whether the output is to be XLIFF, with the sentences of a file in another format."""
    suffix = format_suffix(route.output) if route.output else ""
    is_as_source = route.file and format_suffix(route.file) == suffix
    return suffix in (".xlf", ".xliff") and format.name != "xliff" and not is_as_source


def _check_suffix(route: Route, output: Path, format: Format) -> None:
    """Refuse a name that would pass the result off as a file of another format."""
    suffix, named = format_suffix(output), format_by_suffix(output)
    if named is format or (route.file and format_suffix(route.file) == suffix):
        return
    if format.is_text and ((route.format_name and format is LINES) or named is LINES):
        return
    if named or (is_for_translating(output) and format is not LINES):
        own = f"a name that ends in {format.suffixes[0] if format.suffixes else '.txt'}"
        raise ChiasmError(
            f"{output}: the translation of {route.name} is in the format {format.name}, and chiasm "
            f"does not convert it to {suffix}. Choose {own}"
            f"{', or give --format lines' * (format is LINES)}."
        )


def check_apart(sources: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the sources under another name."""
    by_identity = {_identity(path): path for path in sources if path.is_file()}
    for output in outputs:
        if output.is_file() and (source := by_identity.get(_identity(output))):
            raise ChiasmError(
                f"The output {output} is the source file {source}, which would be overwritten. "
                "Choose another place. To translate in place, give -o the very name of the input."
            )


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def earlier_outputs(folder: Path, files: Sequence[Path]) -> set[Path]:
    """Return those of a folder's files that are translations of its others, or lie among such."""
    inside, outputs, roots = folder.resolve(), set(), set()
    for path in files:
        real, origin = path.resolve(), Record.of(path).origin
        if origin and origin != real and inside in origin.parents:
            outputs.add(path)
            while real.name == origin.name:
                real, origin = real.parent, origin.parent
            roots |= {real} if inside in real.parents else set()
    return outputs | {path for path in files if not roots.isdisjoint(path.resolve().parents)}
