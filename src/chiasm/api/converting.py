"""`chiasm.export`, and importing another toolkit's model."""

from pathlib import Path
from typing import Literal

from chiasm.api.checking import checked
from chiasm.api.outputs import check_not_input
from chiasm.errors import ChiasmError
from chiasm.formats.record import guarding
from chiasm.formats.table import format_suffix, is_for_translating
from chiasm.model.folder import open_model, writing
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.text.display import counted
from chiasm.text.reading import read_lines
from chiasm.training.parallel_text import FilePath


@checked
def export(
    folder: FilePath,
    output: FilePath,
    *,
    format: Literal["moses", "cdec", "tmx"],
    input: FilePath | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> str:
    """Write a model's pairs and corrections as TMX, or the model for Moses or cdec to run.

    Return a note of what was written. `input` is a text to prepare for that decoder. An output that
    may hold a person's work is replaced only with `overwrite`.
    """
    from chiasm.model.memory_export import export_memory
    from chiasm.toolkits.exporting import PREPARED_INPUT, export_model

    folder, output = Path(folder), Path(output)
    if not overwrite and (format == "tmx" or not output.exists()):
        _check_suffix(output, format)
    if format == "tmx":
        if input is not None:
            raise ChiasmError("--input does not apply to --format tmx. Leave it out.")
        with guarding(output, overwrite):
            count = export_memory(folder, output, (source_lang, target_lang))
        return f"Wrote {counted(count, 'unit')} to {output}."
    if source_lang or target_lang:
        raise ChiasmError("--source-lang and --target-lang apply only to --format tmx.")
    model, text = open_model(folder), None if input is None else Path(input)
    require(model.system, Capability.EXPORT, "export")
    if output.resolve() == folder.resolve():
        raise ChiasmError(f"{output} is the model, and not an earlier export. Name a new folder.")
    check_not_input(output / PREPARED_INPUT, text)
    lines = read_lines(text, encoding) if text else None
    return export_model(model, output, format, lines, overwrite)


def _check_suffix(output: Path, format: str) -> None:
    """Refuse a name that would pass the export off as a file of another format."""
    suffix, own = format_suffix(output), (".tmx", ".xml") if format == "tmx" else ()
    if is_for_translating(output) and suffix not in own and not output.is_dir():
        raise ChiasmError(
            f"{output}: --format {format} writes no {suffix} file. Name "
            f"{'a file such as all.tmx' if own else 'a folder'}, or give --overwrite to insist."
        )


def import_(config: Path, folder: Path) -> None:
    """Convert the model that a moses.ini, cdec.ini or joshua.config describes."""
    from chiasm.toolkits.importing import import_model

    with writing(folder, "import") as writer:
        writer.save(import_model(config))
