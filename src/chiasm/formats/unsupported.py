"""Structured and binary formats that we lack. Read as lines, such a file would be destroyed."""

from pathlib import PurePath

from chiasm.errors import ChiasmError

_BY_XLIFF = "Convert it to XLIFF, as Okapi's Tikal or your CAT tool does, and translate that."
_BY_PO = "Convert it to PO or XLIFF, as the Translate Toolkit or po4a does, and translate that."

#: The suffixes, what they are, and the way out.
_FORMATS = (
    (".pdf", "a PDF", "Ask for the document that it was made from, or save it as .docx."),
    (".doc .dot .rtf .odt .ott .fodt .pages .wpd", "a word processor's file", "Save it as .docx."),
    (".ppt .pps .odp .key", "a presentation", "Save it as .pptx."),
    (".xls .xlsb .ods .numbers", "a spreadsheet", "Save it as .xlsx."),
    (".tmx .sdltm", "a translation memory", "Give it to `chiasm train`."),
    (".tbx .sdltb", "a glossary", "Give it to --glossary."),
    (".mo .gmo .qm", "a compiled catalogue", "Translate the .po or .ts that it was made from."),
    (".zip .7z .rar .tar .tgz .jar .epub .sdlppx", "an archive", "Unpack it, and give the folder."),
    (".ass .ssa .sub .sbv .ttml .dfxp .stl", "a subtitle file", "Convert it to SRT or WebVTT."),
    (".idml .indd .mif .dita .ditamap .svg .vsdx .odg", "a layout or a drawing", _BY_XLIFF),
    (".mqxliff .mxliff .txlf .ttx .txml", "a CAT tool's own file", "Export it as XLIFF."),
    (
        ".rc .stringsdict .plist .ftl .ini .toml .dtd .xaml .ui "
        ".wxl .json5 .jsonc .jsonl .ndjson .desktop",
        "a file of software strings",
        _BY_PO,
    ),
    (
        ".sfm .usfm .usx .usj",
        "a book of Scripture in USFM",
        "Extract its verses, one on each line, as SIL's Machine does, and translate those.",
    ),
    (".rst .adoc .asciidoc .tex .mdx .ipynb .org .texi .sgml", "a file of markup", _BY_PO),
)
#: Likewise, for files that stand beside documents in a folder, and that nobody means to translate.
_ASSETS = (
    (
        ".php .tsx .jsx .vue .css .cpp .java .swift",
        "a program's source",
        "Extract its strings, as xgettext does, and translate those.",
    ),
    (
        ".png .jpg .jpeg .gif .webp .tif .tiff .bmp .ico .mp3 .mp4 .wav",
        "a picture or a recording",
        "Type out its text, and translate that.",
    ),
)


def is_document(suffix: str) -> bool:
    return any(suffix in suffixes.split() for suffixes, _, _ in _FORMATS)


def refuse_unsupported(path: PurePath, suffix: str) -> None:
    """Raise an error that names the way out, if the suffix is of such a format."""
    for suffixes, kind, remedy in _FORMATS + _ASSETS:
        if suffix in suffixes.split():
            raise ChiasmError(
                f"{path} is {kind} ({suffix}), which cannot be translated. {remedy} "
                "If it is really plain text with a sentence on each line, give --format lines."
            )
