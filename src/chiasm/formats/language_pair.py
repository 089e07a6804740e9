"""Choosing two of the languages that memories name, and each unit's text in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from chiasm.errors import ChiasmError
from chiasm.formats.unit import State, Unit
from chiasm.formats.variants import MemoryFile, Variant, VariantSet
from chiasm.text.language_codes import codes_agree, standard_code

_MISSING = Variant(None, "")


@dataclass(frozen=True)
class LanguagePair:
    source: str | None = None
    target: str | None = None

    def units_of(self, file: MemoryFile) -> Iterator[Unit]:
        """Yield a file's units in these languages. One that runs the other way is turned round."""
        sides = VariantSet(1, tuple(map(Variant, file.sides, ("source", "target"))))
        is_reversed = self._unit(sides, file.name).source == "target"
        for unit in file.units:
            if isinstance(unit, VariantSet):
                yield self._unit(unit, file.name)
            else:
                yield replace(unit, source=unit.target, target=unit.source) if is_reversed else unit

    def _unit(self, unit: VariantSet, name: str) -> Unit:
        """Choose a source and a target. Variants of no named language fill the sides left."""
        unnamed = (variant for variant in unit.variants if variant.language is None)
        found = _variant_in(self.source, self.target, unit, name)
        other = _variant_in(self.target, self.source, unit, name)
        source = found or next(unnamed, _MISSING)
        target = other if other and other is not found else next(unnamed, _MISSING)
        state = source.state if target.state is State.REVIEWED else target.state
        state = State.UNREVIEWED if unit.is_draft and state is State.REVIEWED else state
        texts = source.text, target.text, unit.context
        return Unit(*texts, unit.plural_form, state=state, file=name, line=unit.line)


def choose_pair(files: Sequence[MemoryFile], asked: LanguagePair) -> LanguagePair:
    """Return the asked languages, and take from the files any that was not asked."""
    source, target = standard_code(asked.source), standard_code(asked.target)
    if source is None:
        first = (code for file in files for code in file.languages[:1] if code)
        source = next((code for code in first if not codes_agree(code, target)), None)
    if target is None:
        target = _only_other(files, source)
    if source is None and not any(None in file.languages for file in files):
        source = _only_other(files, target)
    for file in files:
        _check_has(file, source, target)
    return LanguagePair(source, target)


def _only_other(files: Sequence[MemoryFile], taken: str | None) -> str | None:
    codes = dict.fromkeys(c for file in files for c in file.languages if c and c != taken)
    others = [code for code in codes if not codes_agree(code, taken)] or [
        code for code in codes if all(None not in file.languages for file in files)
    ]
    if not all(codes_agree(*two) for two in combinations(others, 2)):
        raise ChiasmError(
            f"There are more than two languages: {'; '.join(map(_listing, files))}. "
            "Choose two with --source-lang and --target-lang."
        )
    return others[0] if others else None


def _check_has(file: MemoryFile, source: str | None, target: str | None) -> None:
    codes = file.languages
    missing = [
        side for side in (source, target) if not any(codes_agree(side, code) for code in codes)
    ]
    if len(missing) > codes.count(None) and codes != [None]:
        lacks = " or ".join(filter(None, missing)) or "a second language"
        raise ChiasmError(
            f"{_listing(file)}, but no text in {lacks}. Every memory must hold both languages: "
            "check the file, --source-lang and --target-lang."
        )


def _listing(file: MemoryFile) -> str:
    return f"{file.name} has {', '.join(filter(None, file.languages)) or 'no language code'}"


def _variant_in(code: str | None, rival: str | None, unit: VariantSet, name: str) -> Variant | None:
    """Find the variant with this code, or else with one that agrees and is not `rival`."""
    found = [v for v in unit.variants if code and v.language == code] or [
        v for v in unit.variants if codes_agree(code, v.language) and v.language != rival
    ]
    codes = sorted({str(variant.language) for variant in found})
    if len(codes) > 1:
        raise ChiasmError(
            f"{name}, line {unit.line}: {code} could mean {' or '.join(codes)}. "
            "Give the whole code with --source-lang or --target-lang."
        )
    return found[0] if found else None
