"""Writing paired sentences as a memory, in which training skips the doubtful ones."""

import csv
import logging
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from chiasm.bilingual.language_pair import LanguagePair
from chiasm.bilingual.tables import as_text, format_suffix
from chiasm.documents.pairing import Pair
from chiasm.errors import ChiasmError
from chiasm.storage.output import text_output

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: ISO 639 keeps these for local use.
_UNNAMED_SOURCE, _UNNAMED_TARGET = "qaa", "qab"


def check_memory_path(path: Path, inputs: Sequence[Path]) -> None:
    if format_suffix(path) not in (".tmx", ".tsv", ".csv"):
        raise ChiasmError(f"{path}: a memory is written as .tmx, .tsv or .csv. Choose one of them.")
    if path.exists() and any(own.exists() and path.samefile(own) for own in inputs):
        raise ChiasmError(f"{path} is one of the documents. Choose another name for the memory.")


def write_memory(pairs: Sequence[Pair], languages: LanguagePair, path: Path | None) -> None:
    """Write in the format of the path's suffix, or TSV to standard output."""
    suffix = format_suffix(path) if path else ".tsv"
    with text_output(path) as out:
        if suffix == ".tmx":
            _write_tmx(pairs, languages, out)
        else:
            _write_table(pairs, "," if suffix == ".csv" else "\t", out)


def _write_table(pairs: Sequence[Pair], delimiter: str, out: TextIO) -> None:
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerow(["source", "target", "fuzzy", "probability"])
    for source, target, group, _ in pairs:
        doubt = "yes" if group.is_doubtful else "no"
        writer.writerow([as_text(source), as_text(target), doubt, f"{group.probability:.2f}"])


def _write_tmx(pairs: Sequence[Pair], languages: LanguagePair, out: TextIO) -> None:
    """TMX has no mark for a draft, so a doubtful target is a note, which no tool will offer."""
    codes = languages.source or _UNNAMED_SOURCE, languages.target or _UNNAMED_TARGET
    if not (languages.source and languages.target):
        logging.getLogger("chiasm").warning(
            f"TMX needs two languages, so the memory names {' and '.join(codes)}. "
            "For a CAT tool, pair again with --source-lang and --target-lang."
        )
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="chiasm" creationtoolversion="{version("chiasm")}" '
        f'segtype="sentence" o-tmf="chiasm" adminlang="en" srclang={quoteattr(codes[0])} '
        'datatype="plaintext"/>\n<body>\n'
    )
    for pair in pairs:
        source, target = (escape(_NOT_XML.sub(" ", text)) for text in pair[:2])
        note = ""
        if source and target and pair.group.is_doubtful:
            note, target = f"<note>Doubtful ({pair.group.probability:.2f}): {target}</note>", ""
        variants = "".join(
            f"<tuv xml:lang={quoteattr(code)}><seg>{text}</seg></tuv>"
            for code, text in zip(codes, (source, target), strict=True)
        )
        out.write(f"<tu>{note}{variants}</tu>\n")
    out.write("</body>\n</tmx>\n")
