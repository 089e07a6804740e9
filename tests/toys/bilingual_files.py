"""XLIFF, tables and subtitles, for tests and, in any size, for benchmarks."""

from chiasm.formats.language_pair import LanguagePair
from chiasm.training.inputs.memories import merged
from chiasm.training.inputs.memory_files import read_memory

TRADOS = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" sdl:version="1.0"'


def xliff_1(units, attributes=""):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" {attributes}>'
        f'<file source-language="en" target-language="de"><body>{units}</body></file></xliff>'
    )


def xliff_2(segments, attributes=""):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" '
        f'trgLang="de"><file id="f"><unit id="u" {attributes}>{segments}</unit></file></xliff>'
    )


def marker(mid, text=""):
    return f'<mrk mtype="seg" mid="{mid}">{text}</mrk>'


def trados_unit(source, target="", state=""):
    return (
        f'<trans-unit id="u"><source>{source}</source><seg-source>{marker(1, source)}</seg-source>'
        f"<target>{marker(1, target)}</target>"
        f'<sdl:seg-defs><sdl:seg id="1"{state}/></sdl:seg-defs></trans-unit>'
    )


def generated(suffix, count):
    """Return the text of a file with `count` different sentences to translate."""
    texts = [f"The man sees {n} dogs." for n in range(count)]
    cues = (f"{n}\n00:00:01.000 --> 00:00:02.000\n{text}\n\n" for n, text in enumerate(texts, 1))
    match suffix:
        case ".xlf":
            return xliff_2("".join(f"<segment><source>{t}</source></segment>" for t in texts))
        case ".sdlxliff":
            return xliff_1("".join(map(trados_unit, texts)), TRADOS)
        case ".csv" | ".tsv":
            rows = "source,target\n" + "".join(f"{text},\n" for text in texts)
            return rows.replace(",", "\t") if suffix == ".tsv" else rows
        case ".srt":
            return "".join(cues).replace(".000", ",000")
        case ".vtt":
            return "WEBVTT\n\n" + "".join(cues)
    raise ValueError(suffix)


def learned_from(path):
    return merged(read_memory(path, "utf-8", LanguagePair()), path.name, LanguagePair())
