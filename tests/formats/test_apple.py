"""Apple's `.strings` and `.xcstrings`. The samples are model-written, in Xcode's layout."""

import json

import pytest

from chiasm import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.formats.unit import State
from toys.catalogues import catalogue, plural, string, varied

STRINGS = r"""// Header; "not" = "this";

/* Opens "it". */
"open" = "Open \"%@\"\n\UD83D\UDC15"; // after
NSCameraUsageDescription /* why */ = Photos;
"alone";
"count"="%1$lld of %#@files@";
"number" = "%lld";
"""
FILES = {"argNum": 2, "formatSpecifier": "lld"}
ENTRIES = {
    "%lld files": {"en": plural(one="One file", other="%lld files", zero="No files")},
    "found": {
        "en": string("%@ has %#@files@")
        | {"substitutions": {"files": FILES | plural(one="%arg file", other="%arg files")}}
    },
    "Open": {"de": string("Öffnen"), "zh-Hans": string("打开")},
    "tap": {"en": varied("device", mac="Click", other="Tap")},
}


def opened(content, language="de", name="a.xcstrings"):
    content = content.encode() if isinstance(content, str) else content
    return read(content, name, ReadOptions(target_language=language))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_strings(encoding):
    file = opened(STRINGS.encode(encoding), name="a.strings")
    assert [(u.id, u.source) for u in file.units if not u.is_verbatim] == [
        ("open", 'Open "%@"\n🐕'),
        ("NSCameraUsageDescription", "Photos"),
        ("count", "%1$lld of %#@files@"),
    ]
    assert file.write({unit.id: unit.source for unit in file.units}) == file.content
    written = file.write({"NSCameraUsageDescription": 'Für "C:\\"'}).decode(encoding)
    assert written == STRINGS.replace("Photos", r'"Für \"C:\\\""')
    assert file.accepts("count", "%#@files@: %1$lld")
    assert not file.accepts("count", "%1$lld von %@")


def test_new_strings_bring_their_comments():
    source = opened('/* A */\n"a" = "One";\n\n/* B */\n"b" = "Two";\n', name="en.strings")
    target = opened('/* B */\n"b" = "Zwei";\n', name="de.strings").updated_from(source)
    assert target.write({"a": "Eins"}) == b'/* A */\n"a" = "Eins";\n\n/* B */\n"b" = "Zwei";\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', "line 2: .*semicolon"),
        ("a.strings", "/* open", "line 1"),
        ("a.xcstrings", "{\n<<<<<<<", "line 2: .*not valid JSON"),
        ("a.xcstrings", '{"sourceLanguage": "en", "strings": {"a": []}}', "not a string catalogue"),
    ],
)
def test_faulty_files(name, content, message):
    with pytest.raises(ChiasmError, match=message):
        opened(content, name=name)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_catalogue_is_written_as_xcode_would(newline):
    file = opened(catalogue(ENTRIES).replace("\n", newline), "ru")
    drafts = {unit.id: Draft(f"Я {unit.source}") for unit in file.units}
    written = file.with_targets(drafts)
    data = json.loads(written.content)
    entries = {key: entry["localizations"] for key, entry in data["strings"].items()}
    assert written.content.decode() == catalogue(entries).replace("\n", newline)
    forms = dict.fromkeys(["one", "few", "many", "other"], "Я %lld files")
    assert entries["%lld files"]["ru"] == plural("needs_review", zero="Я No files", **forms)
    assert FILES.items() < entries["found"]["ru"]["substitutions"]["files"].items()
    assert entries["tap"]["ru"] == varied("device", "needs_review", mac="Я Click", other="Я Tap")
    assert {unit.state for unit in written.units} == {State.UNREVIEWED}
    assert written.write(drafts) == written.content
    assert {key: {c: own[c] for c in own if c != "ru"} for key, own in entries.items()} == ENTRIES


def test_a_translators_shape_outranks_the_sources():
    entries = {
        "%lld dogs": {"de": plural(one="%lld Hund", other="%lld Hunde")},
        "found": ENTRIES["found"] | {"de": string("%@: %lld")},
    }
    assert [(u.source, u.target) for u in opened(catalogue(entries)).units] == [
        ("%lld dogs", "%lld Hund"),
        ("%lld dogs", "%lld Hunde"),
        ("%@ has %2$lld files", "%@: %lld"),
    ]


def test_what_is_not_drafted():
    strings = {"A b": {"shouldTranslate": False}, "Old": {"extractionState": "stale"}, "%lld": {}}
    file = opened(json.dumps({"sourceLanguage": "en", "strings": strings | {"": {}, "New": {}}}))
    assert [unit.id for unit in file.units if unit.state is not State.LOCKED] == ["de/New"]


def test_choosing_a_language():
    assert opened(catalogue(ENTRIES), "zh_CN").translations["zh-Hans/Open"] == "打开"
    file = opened(catalogue(ENTRIES), None)
    assert [pair.target for pair in file.languages] == ["de", "zh-Hans"]
    with pytest.raises(ChiasmError, match="--target-lang"):
        file.write({"Open": "Auf"})
