"""A translation in a keyed format, brought up to date with its source."""

import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.formats.unit import State
from chiasm.jobs.drafting import Threshold, awaiting_drafts, usable_drafts
from toys.documents import drafting

SAMPLES = Path(__file__).parents[1] / "mutation" / "samples"


def shout(texts):
    return [re.sub(r"[%<{]\S+|(\w+)", lambda m: m[0].upper() if m[1] else m[0], t) for t in texts]


def pair(suffix, source, target, language="de", drafts=()):
    options = ReadOptions(target_language=language)
    ours = read(source.encode(), f"en{suffix}", options)
    return read(target.encode(), f"{language}{suffix}", options).updated_from(ours, drafts)


def updated(*arguments, **options):
    file = pair(*arguments, **options)
    units = awaiting_drafts(file.units)
    return file.write(usable_drafts(file, units, drafting(shout), Threshold())).decode()


def android(*lines, root="<resources>"):
    return "\n".join([root, *(f"    {line}" for line in lines), "</resources>\n"])


def string(name, text):
    return f'<string name="{name}">{text}</string>'


def plural(**forms):
    items = (f'    <item quantity="{name}">{text}</item>' for name, text in forms.items())
    return '<plurals name="a">', *items, "</plurals>"


ABC = '{"a": "ant", "b": {"x": "bee", "n": 3}, "c": "cat"}'
XLIFF = '<resources xmlns:xliff="urn:x">'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("suffix", "source", "target", "expected"),
    [
        (
            ".json",
            ABC,
            '{\n\t"old": "Alt",\n\t// mine\n\t"a": "Ameise" // too\n}\n',
            '{\n\t"old": "Alt",\n\t// mine\n\t"a": "Ameise", // too\n'
            '\t"b": {\n\t\t"x": "BEE",\n\t\t"n": 3\n\t},\n\t"c": "CAT"\n}\n',
        ),
        (
            ".json",
            ABC,
            '{\n  // on b\n  "b": {"x": ""},\n  "c": null,\n}',
            '{\n  "a": "ANT",\n  // on b\n  "b": {"x": "BEE"},\n  "c": "CAT",\n}',
        ),
        (
            ".json",
            '{"a": "ant", "u": "https://a.org"}',
            "{}\n",
            '{\n  "a": "ANT",\n  "u": "https://a.org"\n}\n',
        ),
        (".json", '{"a": "ant", "a": "ape"}', '{"a": "Affe"}', '{"a": "Affe"}'),
        (".json", '{"a": "ant"}', '{"a": {"b": "Biene"}}', '{"a": {"b": "Biene"}}'),
        (
            ".json",
            '{"a": {"message": "ant", "description": "an ant"}, "b": {"message": "bee"}}',
            '{"b": {"message": "Biene"}}',
            '{"a": {"message": "ANT", "description": "an ant"}, "b": {"message": "Biene"}}',
        ),
        (
            ".yml",
            "en:\n  a: ant\n  b:\n    x: |\n      bee\n\n      bug\n  l:\n  - k: cat\n    m: cow\n",
            "de:\n    a: Ameise # mine\n\n    # old\n    z: Zebra\n",
            "de:\n    a: Ameise # mine\n    b:\n        x: |\n          BEE\n\n          BUG\n"
            "    l:\n        -   k: CAT\n            m: COW\n\n    # old\n    z: Zebra\n",
        ),
        (".yml", "en:\n  a: ant\n", "# mine\n", "# mine\nde:\n  a: ANT\n"),
        (".yml", "en:\n  a: ant\n", "de: {}\n", "de:\n  a: ANT\n"),
        (".yml", "a: ant\nb: bee\n", "a: &a Ameise\nb: *a\n", "a: &a Ameise\nb: *a\n"),
        (
            ".yml",
            "a:\n  x: ant, ape\n  y: bee\n",
            "a: {y: Biene}\n",
            'a: {x: "ANT, APE", y: Biene}\n',
        ),
        (".yml", "a: ant\nb: bee\n", "a:\nb: ~\n", "a: ANT\nb: BEE\n"),
        (
            ".properties",
            "a = ant\nb = bée\nc = cat\n",
            "# licence\n\nc=Katze\na=Ameise",
            "# licence\n\nc=Katze\na=Ameise\nb = B\\u00c9E",
        ),
        (
            ".xml",
            android(
                string("a", "ant"),
                '<string name="n" translatable="false">Name</string>',
                string("b", "bee <xliff:g>%s</xliff:g>"),
                string("e", "eel"),
                root=XLIFF,
            ),
            android(string("a", "Ameise") + " <!-- mine -->", string("e", "")),
            android(
                string("a", "Ameise") + " <!-- mine -->",
                string("b", "BEE <xliff:g>%s</xliff:g>"),
                string("e", ""),
                root=XLIFF,
            ),
        ),
        (
            ".xml",
            android(string("a", "ant")),
            "<resources/>\n",
            android(string("a", "ANT")).replace("    ", "  "),
        ),
    ],
)
def test_what_is_missing_goes_where_the_source_has_it(suffix, source, target, expected, newline):
    if "\n" in target:
        target, expected = (text.replace("\n", newline) for text in (target, expected))
    assert updated(suffix, source, target) == expected
    assert updated(suffix, source, expected) == expected


SOURCE_PLURAL = android(*plural(one="one ant", other="%d ants"))


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("pl", {"one": "a", "few": "b", "many": "c", "other": "d"}, {}),
        ("pl", {"one": "a", "other": "d"}, {"few": "%d ANTS", "many": "%d ANTS"}),
        ("pl", {"one": "a", "few": "b", "many": "c"}, {"other": "%d ANTS"}),
        ("fr", {"one": "a", "other": "d"}, {}),
        ("ja", {"one": "a", "other": "d"}, {}),
    ],
)
def test_a_plural_gets_only_the_forms_that_it_needs(language, before, after):
    forms = {**before, **after}
    expected = {name: forms[name] for name in ("one", "few", "many", "other") if name in forms}
    result = updated(".xml", SOURCE_PLURAL, android(*plural(**before)), language)
    assert result == android(*plural(**expected))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ({"a": "%{count} ants"}, {"a": {"one": "Ameise", "other": "%{count} Ameisen"}}),
        ({"a": "{{count}} ants"}, {"a_one": "Ameise", "a_other": "{{count}} Ameisen"}),
        ({"a": {"one": "ant", "other": "%{count} ants"}}, {"a": "%{count} Ameisen"}),
        ({"a_one": "ant", "a_other": "{{count}} ants"}, {"a": "{{count}} Ameisen"}),
    ],
)
def test_a_translator_may_inflect_otherwise_than_the_source(source, target):
    source, target = json.dumps(source), json.dumps(target)
    assert updated(".json", source, target) == target
    assert {unit.state for unit in pair(".json", source, target).units} == {State.REVIEWED}


def test_the_items_of_a_list_of_another_length_are_stale():
    file = pair(".json", '["ant", "bee", "cat"]', '["Ameise", "Katze"]')
    assert [unit.state for unit in file.units] == [State.STALE, State.STALE, State.EMPTY]


def test_android_tags_are_numbered_by_the_source():
    source, target = "<b>big</b> <i>ant</i>", "<i>Ameise</i> <b>groß</b>"
    [unit] = pair(".xml", android(string("a", source)), android(string("a", target))).units
    assert unit.source == "<g1>big</g1> <g2>ant</g2>"
    assert unit.target == "<g2>Ameise</g2> <g1>groß</g1>"


WORDS = st.sampled_from(["ant", "bee: b", "cat's\nhat", '"dog"', "ä, [x]", "# eel"])
TREES = st.dictionaries(
    st.sampled_from(["a", "b", "c/d", "e f", "g.h"]),
    st.recursive(
        WORDS, lambda own: st.dictionaries(st.sampled_from("pqrs"), own, min_size=1), max_leaves=6
    ),
    min_size=1,
)
DUMPS = [
    (".json", json.dumps),
    (".json", lambda tree: json.dumps(tree, indent=4, ensure_ascii=False)),
    (".yml", lambda tree: yaml.safe_dump(tree, sort_keys=False, allow_unicode=True)),
    (".yml", lambda tree: yaml.safe_dump(tree, sort_keys=False, default_flow_style=None, indent=4)),
]


def naively_merged(source, target):
    if isinstance(source, str) or isinstance(target, str):
        return target or (shout([source])[0] if isinstance(source, str) else target)
    target = target or {}
    return target | {key: naively_merged(own, target.get(key)) for key, own in source.items()}


def paths(tree, id=""):
    for key, own in tree.items():
        path = id + key.replace("/", "\\/")
        yield from [path] if isinstance(own, str) else paths(own, f"{path}/")


def naively_pruned(tree, gone, id=""):
    kept = {}
    for key, own in tree.items():
        path = id + key.replace("/", "\\/")
        own = (
            (path not in gone) * own
            if isinstance(own, str)
            else naively_pruned(own, gone, f"{path}/")
        )
        kept |= {key: own} if own else {}
    return kept


@pytest.mark.parametrize(("suffix", "dump"), DUMPS)
@settings(max_examples=60)
@given(TREES, TREES, st.data())
def test_updating_is_merging_the_trees(suffix, dump, source, target, data):
    drafts = data.draw(st.sets(st.sampled_from(list(paths(target)))))
    result = updated(suffix, dump(source), dump(target), drafts=drafts)
    kept = naively_pruned(target, drafts - set(paths(source)))
    assert yaml.safe_load(result) == naively_merged(source, kept)
    assert updated(suffix, dump(source), result) == result
    if not drafts:  # it only grows
        rest = iter(result)
        assert all(character in rest for character in dump(target))


def assert_each_unit_is_written_alone(content, name, most=25):
    file = read(content, name)
    assert file.write({}) == content
    units = [unit for unit in file.units if unit.state is State.EMPTY and not unit.is_verbatim]
    assert file.write({unit.id: unit.source for unit in units}) == content
    for unit in units[:: 1 + len(units) // most]:
        text = f"Neu {unit.source.strip()}"
        written = file.with_targets({unit.id: text})
        changed = [
            b for a, b in zip(file.units, written.units, strict=True) if a.source != b.source
        ]
        assert [(own.id, own.source.strip()) for own in changed] == [(unit.id, text)]
    return len(units)


@pytest.mark.parametrize("suffix", [".json", ".arb", ".yml", ".properties", ".xml"])
def test_writing_a_unit_changes_only_that_unit(suffix):
    assert assert_each_unit_is_written_alone(
        (SAMPLES / f"strings{suffix}").read_bytes(), f"a{suffix}"
    )


def test_writing_a_unit_of_a_real_file_changes_only_that_unit(shared_data, releases):
    found = (*(shared_data / "client-files").iterdir(), *releases.glob("[au]*/new/**/*.*"))
    files = [path for path in found if path.suffix in (".json", ".yml", ".properties", ".xml")]
    assert len(files) >= 20
    for path in files:
        content = path.read_bytes()
        if path.name == "Test01.properties":
            content = content.decode("latin-1").encode()
        assert_each_unit_is_written_alone(content, str(path), most=4)
