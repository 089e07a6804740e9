"""What `train --add` trains on: a model's own pairs, then its corrections, then the new pairs.

The result is a memory, in which the last translation of a segment answers. Corrections are learned
from, but stay in the log and out of the memory, so that they can still be undone.
"""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chiasm.engines.chat.address import checked_url, is_url
from chiasm.engines.chat.consent import stored_server
from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit
from chiasm.model.corrections import LOG, Correction, name_of_pair, pairs_conflict
from chiasm.model.folder import open_model
from chiasm.model.holdings import example_speller, has_typed_pairs, held_units
from chiasm.model.model import Model
from chiasm.model.parts.memory import MEMORY, Identity, distinct, identity, match_key
from chiasm.model.parts.originals import ORIGINALS, Originals
from chiasm.model.parts.set_aside import languages_of, log_for
from chiasm.text.string_table import StringTable
from chiasm.training.corpus import Corpus
from chiasm.training.inputs.memories import DUPLICATE
from chiasm.training.inputs.verses import has_range_mark
from chiasm.training.other_languages import check_direction, reads_as_other_pair
from chiasm.training.parallel_text import ParallelText, text_of_units

_log = logging.getLogger("chiasm")
_JOINT_OPTIONS = ("joint_training", "joint_stop", "joint_distortion")


@dataclass(frozen=True)
class Growth:
    """The model that is added to, and the keys of its corrections that newer pairs overrule."""

    earlier: Model
    overruled: list[str]


def open_earlier(folder: Path) -> Model:
    """Open the model that is to be added to."""
    if not folder.exists():
        raise ChiasmError(f"There is no model {folder} to add to. Check -o, or leave out --add.")
    model = open_model(folder)
    if model.examples is None:
        raise ChiasmError(
            f"{folder} was imported, and holds no training pairs, so nothing can be added to it. "
            "Train on its corpus and the new files together, into a new folder."
        )
    return model


def kept_options(earlier: Model, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options over the model's. Those of its system go only with that system."""
    is_same = given.get("system", earlier.system) == earlier.system
    names = [
        "tokenize",
        "metric",
        *(("system", "preset", "neural", "base", *_JOINT_OPTIONS) if is_same else ()),
    ]
    kept = {name: earlier.options[name] for name in names if name in earlier.options}
    if is_url(kept.get("base") or ""):
        kept |= _kept_server(kept["base"], earlier.options.get("base_model", ""), given.get("base"))
    return kept | dict(given)


def _kept_server(url: str, model: str, given: str | None) -> dict[str, str]:
    """That the folder names a server does not allow its use. Its model goes only with it."""
    if given is None:
        return {"base": stored_server(url, model).destination(), "base_model": model}
    return {"base_model": model} if is_url(given) and checked_url(given) == url else {}


def kept_languages(earlier: Model, folder: Path, asked: LanguagePair) -> LanguagePair:
    own, given = languages_of(earlier), (asked.source, asked.target)
    if pairs_conflict(own, given):
        raise ChiasmError(
            f"{folder} translates {name_of_pair(own)}, and cannot take {name_of_pair(given)}. "
            "Train that pair into another folder, without --add."
        )
    return LanguagePair(asked.source or own[0], asked.target or own[1])


def check_same_languages(earlier: Model, folder: Path, text: ParallelText) -> None:
    if reads_as_other_pair(earlier, text):
        raise ChiasmError(
            f"The words of {text.name} are not those of the languages of {folder}, in that order. "
            "Check the files. If they are right, say so with --source-lang and --target-lang."
        )
    check_direction(earlier, folder, text, "say so with --source-lang and --target-lang")


def kept_mono(earlier: Model, folder: Path, given: list[str]) -> list[str]:
    """Return the model's further target text, and then the given lines that it lacks."""
    originals = ORIGINALS.of(earlier)
    if originals is None:
        _log.warning(
            f"{folder} did not keep any --mono or --dev text. If it had some, give it now."
        )
        return given
    kept = list(originals.mono)
    known = set(kept)
    return kept + [line for line in given if line not in known]


def kept_dev(earlier: Model, folder: Path) -> ParallelText | None:
    originals = ORIGINALS.of(earlier)
    if originals is None or not (rows := originals.dev_rows()):
        return None
    contexts = [row[0] for row in rows]
    return ParallelText(
        f"the development set kept in {folder}",
        [row[1] for row in rows],
        [row[2:] for row in rows],
        contexts=contexts if any(contexts) else [],
    )


def units_of(text: ParallelText) -> list[Unit]:
    """Return the text's units. Pairs of plain text count as units."""
    if text.is_from_memories:
        return text.units
    pairs = enumerate(zip(text.sources, text.targets, strict=True), 1)
    return [Unit(*pair, file=text.name, line=n) for n, pair in pairs if not has_range_mark(pair)]


def grown_text(earlier: Model, folder: Path, new: ParallelText) -> tuple[ParallelText, Growth]:
    if (originals := ORIGINALS.of(earlier)) and originals.had_links:
        _log.warning(f"{folder} was trained with --alignment. Its pairs are now aligned afresh.")
    numbered = enumerate(held_units(earlier, folder), 1)
    held = [replace(unit, file=str(folder), line=number) for number, unit in numbered]
    added, log = units_of(new), log_for(earlier, folder)
    taught = [entry.correction for entry in log.catch_up()[1]]
    before, after = _split_at_corrections(added, held, taught)
    overruled = _overruled(taught, after)
    rows = {c: Unit(c.source, c.target, file=str(folder / LOG), line=c.id) for c in taught}
    given = [*held, *before, *map(rows.pop, overruled), *after]
    units = distinct(given)
    known = set(map(identity, units))
    others = [unit for unit in distinct(rows.values()) if identity(unit) not in known]
    text = text_of_units(f"{folder} and {new.name}" if added else str(folder), units, others)
    text_files = new.places.text_files if new.is_from_memories else (new.name,)
    text_files += (str(folder),) * (MEMORY.of(earlier) is None)
    text = replace(
        text,
        places=replace(text.places, text_files=text_files),
        skipped=dict(Counter(new.skipped) + Counter({DUPLICATE: len(given) - len(units)})),
        repeats=new.repeats if new.is_from_memories else _repeats(added),
    )
    return text, Growth(earlier, [log.key_of(c.id) for c in overruled])


def _repeats(units: list[Unit]) -> dict[Identity, int]:
    return {key: count - 1 for key, count in Counter(map(identity, units)).items() if count > 1}


def _split_at_corrections(
    added: list[Unit], held: list[Unit], taught: list[Correction]
) -> tuple[list[Unit], list[Unit]]:
    """Return the added units that the model held and that were then corrected, and the rest."""
    latest = {match_key(c.source): match_key(c.target) for c in taught}
    pairs = (identity(unit)[:2] for unit in held)
    corrected = {
        (source, target) for source, target in pairs if latest.get(source, target) != target
    }
    before = [unit for unit in added if identity(unit)[:2] in corrected]
    return before, [unit for unit in added if identity(unit)[:2] not in corrected]


def _overruled(taught: list[Correction], added: list[Unit]) -> list[Correction]:
    """Return the corrections of each segment for which the new pairs lack the taught target."""
    offered: dict[str, set[str]] = {}
    for unit in added:
        if unit.target.strip():
            offered.setdefault(match_key(unit.source), set()).add(match_key(unit.target))
    latest = {match_key(c.source): match_key(c.target) for c in taught}
    changed = {key for key, target in latest.items() if target not in offered.get(key, {target})}
    overruled = [c for c in taught if match_key(c.source) in changed]
    if overruled:
        ids = ", ".join(str(c.id) for c in overruled[:10]) + ", …" * (len(overruled) > 10)
        _log.warning(f"The new pairs overrule these corrections, which no longer answer: {ids}.")
    return overruled


def _unheld_pairs(model: Model, text: ParallelText, corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Yield the pairs of `Originals`."""
    if MEMORY.of(model) is not None:
        return
    examples = {line: row for row, line in enumerate(corpus.used.tolist())}
    is_indexed, spell = has_typed_pairs(model), example_speller(model)
    for line, (source, references) in enumerate(zip(text.sources, text.references, strict=True)):
        pair, row = (source, references[0]), examples.get(line)
        is_pair = all(map(str.strip, pair)) and not has_range_mark(pair)
        if is_pair and not (is_indexed and row is not None):
            yield ("", str(row)) if row is not None and spell(row) == pair else pair


def originals_of(
    model: Model,
    text: ParallelText,
    corpus: Corpus,
    mono: list[str],
    dev: ParallelText | None,
    had_links: bool,
) -> Originals:
    """Return what the model was given, less what its other parts hold."""
    dev = dev or ParallelText("", [], [])
    dev_rows = zip(
        dev.contexts or [""] * len(dev.sources), dev.sources, dev.references, strict=True
    )
    return Originals(
        StringTable.of(side for pair in _unheld_pairs(model, text, corpus) for side in pair),
        StringTable.of(mono),
        StringTable.of(json.dumps([context, source, *rest]) for context, source, rest in dev_rows),
        had_links,
    )
