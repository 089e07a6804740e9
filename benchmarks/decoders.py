"""Setting each decoder up to run one Moses model at its best, on one thread."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.contestant import Contestant, run
from benchmarks.decoding_report import OURS
from benchmarks.filtering import filtered
from benchmarks.measure import CHIASM, measure
from chiasm.model.folder import open_model, writing
from chiasm.text.reading import iter_lines, read_lines
from chiasm.toolkits.provenance import read_provenance

UNCACHED_MOSES2 = "Moses2, no rule cache"

_EARLIER = "chiasm, earlier"
_PROGRAMS = {
    _EARLIER: ["EARLIER_SOURCE"],
    "Moses": ["MOSES"],
    "Moses2": ["MOSES2", "CREATE_PROBING_PT"],
    "cdec": ["CDEC"],
}
#: cdec may copy any word, and the others only those without a rule. This keeps it from paying.
_COPY_WEIGHT = -10.0
#: The first one in a moses.ini holds the rules, and any second one the glue.
_RULE_TABLE = re.compile(r"^PhraseDictionaryMemory (.*?)path=(\S+)(.*)$", re.MULTILINE)


def _scorer(field: int, config: Path | None = None) -> Callable[[str], float]:
    """Reads a score from an answer. An exported `config` says by what constant it is off."""
    provenance = read_provenance(config) if config else None
    offset = provenance.score_offset if provenance else 0.0
    return lambda answer: float(answer.split()[field]) + offset


def _export(model: Path, toolkit: str, lines: Sequence[str], folder: Path) -> list[str]:
    """Returns the lines as that toolkit needs them."""
    text = folder.with_suffix(".txt")
    text.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    measure([*CHIASM, "export", model, folder, "--format", toolkit, "--input", text])
    return read_lines(folder / "prepared-input.txt")


def ours(model: Path, lines: Sequence[str], threads: int = 1) -> Contestant:
    options = ["--nbest", 1, "--threads", threads, "--pop-limit"]
    return Contestant(OURS, [*CHIASM, "translate", model, *options], lines, _scorer(-1))


def _earlier(ini: Path, lines: Sequence[str], scratch: Path) -> Contestant:
    """Another checkout's code, on a model that it imports itself."""
    command, model = ["env", f"PYTHONPATH={os.environ['EARLIER_SOURCE']}"], scratch / "earlier"
    measure([*command, *CHIASM, "import", ini, "-o", model])
    same = ours(model, lines)
    earlier = replace(same, name=_EARLIER, command=[*command, *same.command])
    run(replace(earlier, lines=lines[:1]), 1)  # compiles, and verifies the model
    return earlier


def _moses_options(phrases: bool) -> list[object]:
    cube_pruning = ["-search-algorithm", 1] if phrases else []
    return ["-threads", 1, "-output-hypo-score", *cube_pruning, "-cube-pruning-pop-limit"]


def _moses(ini: Path, phrases: bool, lines: Sequence[str]) -> Contestant:
    command = [os.environ["MOSES"], "-f", ini, "-v", 0, *_moses_options(phrases)]
    return Contestant("Moses", command, lines, _scorer(0, ini), ini.parent)


def _write_with_counts(table: Path, copy: Path) -> int:
    """Moses2 preloads only rules with counts, which serve nothing else. Returns how many sides."""
    sides = set()
    with copy.open("w", encoding="utf-8") as out:
        for line in iter_lines(table):
            fields = [field.strip() for field in f"{line} |||".split("|||")[:4]]
            sides.add(fields[0])
            print(*fields, "1 1 1 ||| |||", sep=" ||| ", file=out)
    return len(sides)


def moses2(ini: Path, phrases: bool, lines: Sequence[str], scratch: Path) -> list[Contestant]:
    """With its binary rule table: all preloaded, which is faster, or not, which is smaller."""
    text = ini.read_text(encoding="utf-8")
    feature = next(_RULE_TABLE.finditer(text))
    before, path, after = feature.groups()
    counted, binary = scratch / "counted", scratch / "probing"
    sides = _write_with_counts(ini.parent / path, counted)
    scores = re.findall(r"num-features=(\d+)", feature[0])[0]
    options = ["--log-prob", "--num-scores", scores, "--max-cache-size", sides]
    options += [] if phrases else ["--scfg"]
    files = ["--input-pt", counted, "--output-dir", binary]
    measure([os.environ["CREATE_PROBING_PT"], *options, *files])
    contestants = []
    for name, cache_size in (("Moses2", sides), (UNCACHED_MOSES2, 0)):
        changed = scratch / f"moses2-{cache_size}.ini"
        probing = f"ProbingPT {before}path={binary} cache-size={cache_size}{after}"
        changed.write_text(text.replace(feature[0], probing), encoding="utf-8")
        command = [os.environ["MOSES2"], "-f", changed, *_moses_options(phrases)]
        contestants.append(Contestant(name, command, lines, _scorer(0, ini), ini.parent))
    return contestants


def _cdec(model: Path, lines: Sequence[str], scratch: Path) -> Contestant:
    folder = scratch / "cdec"
    lines = _export(model, "cdec", lines, folder)
    command = [os.environ["CDEC"], "-c", "cdec.ini", "--quiet", "-k", 1, "-K"]
    return Contestant("cdec", command, lines, _scorer(-1, folder / "cdec.ini"), folder)


def peers(
    ini: Path, model: Path, lines: Sequence[str], scratch: Path
) -> tuple[list[Contestant], list[str]]:
    """Those that the environment names, and why any were skipped. `model` is `ini`, imported."""
    phrases = open_model(model).system == "phrase"
    skipped = {
        peer: f"{variable} is not set"
        for peer, variables in _PROGRAMS.items()
        for variable in variables
        if not os.environ.get(variable)
    }
    if phrases:
        skipped["cdec"] = "the model is phrase-based"
    found = [] if _EARLIER in skipped else [_earlier(ini, lines, scratch)]
    if "Moses" not in skipped:
        found.append(_moses(ini, phrases, lines))
    if "Moses2" not in skipped:
        found += moses2(ini, phrases, lines, scratch)
    if "cdec" not in skipped:
        found.append(_cdec(model, lines, scratch))
    return found, [f"{peer}: {reason}" for peer, reason in skipped.items()]


def as_moses_model(folder: Path, lines: Sequence[str], scratch: Path) -> tuple[Path, list[str]]:
    """A moses.ini for the part of one of our models that these lines need, and the lines for it."""
    model, small, exported = open_model(folder), scratch / "filtered", scratch / "moses"
    model = replace(model, weights={**model.weights, "copied": _COPY_WEIGHT})
    tokenised = [model.source.language.prepare(line).tokens for line in lines]
    with writing(small, "filter") as writer:
        writer.save(filtered(model, tokenised))
    return exported / "moses.ini", _export(small, "moses", lines, exported)
