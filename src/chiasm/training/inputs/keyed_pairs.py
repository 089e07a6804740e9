"""Software strings as memories: a Qt file, or the files of two languages joined by key."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.keyed.android import AndroidEntry, Inline, android_entries, parse_resources
from chiasm.formats.keyed.entries import Entry, Key
from chiasm.formats.keyed.json import parse_json
from chiasm.formats.keyed.properties import parse_properties
from chiasm.formats.keyed.yaml import parse_yaml, without_root_locale
from chiasm.formats.messages.plurals import PluralRule, plural_rule
from chiasm.formats.messages.values import has_directive, is_language, java_syntaxes
from chiasm.formats.qt.parsing import parse_ts, qt_messages
from chiasm.formats.table import format_suffix
from chiasm.formats.variants import MemoryFile, Variant, VariantSet
from chiasm.formats.xml.parsing import local_name
from chiasm.text.decoding import decoded
from chiasm.text.language_codes import standard_code
from chiasm.text.reading import read_bytes
from chiasm.training.inputs.file_names import languages_of_strings


def read_qt(path: Path) -> Iterator[VariantSet]:
    """Yield a unit for each message that is not obsolete, or for each of its plural forms."""
    root = parse_ts(read_bytes(path), str(path))
    source, target = (standard_code(root.get(name)) for name in ("sourcelanguage", "language"))
    for message in (message for message in qt_messages(root) if message.is_translatable):
        for form, text in enumerate(message.targets or [""]):
            yield VariantSet(
                message.line,
                (Variant(source, message.text), Variant(target, text)),
                message.state != "finished",
                message.context,
                form if message.is_plural else None,
            )


@dataclass(frozen=True)
class _Strings:
    #: As the file itself names it.
    language: str | None
    #: By key, and then by plural category.
    entries: dict[Key, dict[str | None, Entry]]


def join_by_key(
    source: Path, target: Path, encoding: str, target_language: str | None
) -> list[MemoryFile]:
    """Return the source file's units, and the target file's strings that have no source.

    `target_language` numbers the plural forms, unless the target file or its name tells.
    """
    ours, theirs = _read(source, encoding), _read(target, encoding)
    if not ours.entries.keys() & theirs.entries.keys():
        raise ChiasmError(
            f"{source} and {target} have no key in common ({_example(ours)}; {_example(theirs)}). "
            "Give one file of strings in two languages. A YAML file whose root key is its "
            "language needs that code in its name."
        )
    rule = plural_rule(
        theirs.language or languages_of_strings(source, target)[1] or target_language
    )
    is_java = format_suffix(source) == ".properties"

    def unit(entry: Entry, texts: tuple[str, str], category: str | None = None) -> VariantSet:
        variants = Variant(ours.language, texts[0]), Variant(theirs.language, texts[1])
        form = rule.form_of(category) if rule and category else None
        return VariantSet(entry.line, variants, context=entry.context, plural_form=form)

    units = [
        unit(one, _texts(one, other, is_java), other.category)
        if other
        else unit(one, (one.text, ""))
        for one, other in _joined(ours, theirs, rule)
        if _is_text(one)
    ]
    orphans = (
        e for key, own in theirs.entries.items() if key not in ours.entries for e in own.values()
    )
    unmatched = [unit(entry, ("", entry.text)) for entry in orphans if _is_text(entry)]
    return [MemoryFile(str(source), units), MemoryFile(str(target), unmatched)]


def _read(path: Path, encoding: str) -> _Strings:
    content, name, suffix = read_bytes(path), str(path), format_suffix(path)
    if suffix == ".xml":
        language, entries = None, list[Entry](android_entries(parse_resources(content, name)))
    else:
        text = decoded(content, name, encoding)
        if suffix in (".yml", ".yaml"):
            file = without_root_locale(parse_yaml(text, name), name)
        else:
            file = (parse_properties if suffix == ".properties" else parse_json)(text, name)
        language, entries = file.locale.text if file.locale else None, list(file.entries)
    by_key: dict[Key, dict[str | None, Entry]] = {}
    for entry in entries:
        by_key.setdefault(entry.key, {})[entry.category] = entry
    return _Strings(standard_code(language), by_key)


def _example(strings: _Strings) -> str:
    return next((f"one has {'.'.join(key):.80}" for key in strings.entries), "one has no strings")


def _is_text(entry: Entry) -> bool:
    return entry.is_translatable and is_language(entry.text)


def _joined(
    ours: _Strings, theirs: _Strings, rule: PluralRule | None
) -> Iterator[tuple[Entry, Entry | None]]:
    """Pair each translation with the source of its plural category, or else with `other`.

    The items of lists that differ in length are not paired, since any of them may be the odd one.
    """
    lengths = _list_lengths(ours), _list_lengths(theirs)
    uneven = {key for key, length in lengths[0].items() if lengths[1].get(key, length) != length}
    for key, sources in ours.entries.items():
        is_shifted = any(key[:end] in uneven for end in range(len(key)))
        targets = {} if is_shifted else theirs.entries.get(key, {})
        general = sources.get("other") or next(iter(sources.values()))
        if not targets:
            yield general, None
        # `other` is last, so that it answers where no form is asked for.
        for category in sorted(targets, key=lambda category: category == "other"):
            own = sources.get(category, general)
            # Russian `one` also serves 21, and so does not translate "One file".
            serves_many = rule and len(rule.numbers.get(category or "", ())) > 1
            lacks_number = has_directive(targets[category].text) and not has_directive(own.text)
            yield general if serves_many and lacks_number else own, targets[category]


def _list_lengths(strings: _Strings) -> dict[Key, int]:
    """Return the length of each list: of each key under which there are only 0, 1, 2 and so on."""
    children: dict[Key, set[str]] = {}
    for key in strings.entries:
        for end, part in enumerate(key):
            children.setdefault(key[:end], set()).add(part)
    return {key: len(own) for key, own in children.items() if own == set(map(str, range(len(own))))}


def _texts(source: Entry, target: Entry, is_java: bool) -> tuple[str, str]:
    """Return both texts as a translator is given them: with tags, and without Java's quoting."""
    numbers: dict[object, int] = {}
    one, other = (
        "".join(_tagged(entry, numbers)) if isinstance(entry, AndroidEntry) else entry.text
        for entry in (source, target)
    )
    for syntax in java_syntaxes(source.text) if is_java else ():
        one, other = syntax.read(one), syntax.read(other)
    return one, other


def _tagged(entry: AndroidEntry, numbers: dict[object, int]) -> Iterator[str]:
    """Yield text and tags. Like elements get the same `numbers` in a source and its target."""
    seen, opened = Counter[object](), list[int]()
    for piece in entry.pieces:
        if not isinstance(piece, Inline):
            yield piece
        elif piece.kind == "close":
            yield f"</g{opened.pop()}>"
        elif name := local_name(piece.element):
            kind = piece.kind, name, piece.element.get("id")
            seen[kind] += 1
            number = numbers.setdefault((kind, seen[kind]), len(numbers) + 1)
            opened += [number] * (piece.kind == "open")
            yield f"<g{number}>" if piece.kind == "open" else f"<x{number}/>"
