import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import read
from chiasm.formats.unit import State
from toys.bilingual_files import learned_from
from toys.documents import by_sentence, filled

NOTE = "# chiasm: confidence 0.50, from the decoder"
RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"


def header(forms="nplurals=2; plural=n != 1;", charset="UTF-8"):
    return (
        f'msgid ""\nmsgstr "Language: de\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n'
        f'"Plural-Forms: {forms}\\n"\n\n'
    )


BEFORE = r"""#  odd   comment
#: a.c:1
msgid "done"
msgstr ""
"fer" "tig"

#, fuzzy
msgid "doubtful"
msgstr "naja"

#, c-format
#~ msgid "old"
#~ msgstr ""

#| msgid "before"
msgctxt "menu"
msgid   "caf"
  "é \"x\"\101"
msgstr ""

#, c-format, no-wrap
msgid "\n%d left\nbye\n"
msgstr ""
""
"""
AFTER = (
    BEFORE.replace("#| msgid", f"{NOTE}\n#, fuzzy\n#| msgid")
    .replace('101"\nmsgstr ""', '101"\nmsgstr "CAFÉ \\"X\\"A"')
    .replace("#, c-format, no", f"{NOTE}\n#, fuzzy, c-format, no")
    .replace('msgstr ""\n""\n', 'msgstr ""\n"\\n"\n"%d LEFT\\n"\n"BYE\\n"\n')
)


@pytest.mark.parametrize(("charset", "newline"), [("UTF-8", "\n"), ("ISO-8859-1", "\r\n")])
def test_only_empty_entries_change(shout, msgfmt, charset, newline):
    before, after = (
        (header(charset=charset) + body).replace("\n", newline).encode(charset)
        for body in (BEFORE, AFTER)
    )
    assert filled(before, "a.po", by_sentence(shout)) == after
    file = read(before, "a.po")
    states = [State.REVIEWED, State.UNREVIEWED, State.EMPTY, State.EMPTY]
    assert [unit.state for unit in file.units] == states
    assert file.languages == [LanguagePair(None, "de")]
    assert filled(after, "a.po", shout) == after
    msgfmt(after)


@pytest.mark.parametrize(
    ("forms", "singular", "first", "expected"),
    [
        ("nplurals=1; plural=0;", "a file", "", ["%d FILES"]),
        ("nplurals=2; plural=n>1;", "a file", "", ["A FILE", "%d FILES"]),
        ("nplurals=2; plural=n>1;", "a file", "eine", ["eine", "%d FILES"]),
        (RUSSIAN, "%d file", "", ["%d FILE", "%d FILES", "%d FILES"]),
        (RUSSIAN, "a file", "", ["%d FILES"] * 3),
    ],
)
def test_every_plural_form_is_filled(shout, msgfmt, forms, singular, first, expected):
    entry = f'#, c-format\nmsgid "{singular}"\nmsgid_plural "%d files"\n'
    po = f'{header(forms)}{entry}msgstr[0] "{first}"\nmsgstr[1] ""\n'
    content = filled(po.encode(), "a.po", shout)
    targets = "".join(f'msgstr[{n}] "{text}"\n' for n, text in enumerate(expected))
    assert content.decode() == header(forms) + entry.replace("#,", f"{NOTE}\n#, fuzzy,") + targets
    msgfmt(content)


@pytest.mark.parametrize(
    ("flag", "source", "translation", "expected"),
    [
        ("c", "%s has %d", "%d hat %s", "%s hat %d"),
        ("c", "%s has %d", "%2$d hat %1$s", "%2$d hat %1$s"),
        ("c", "%d per cent of", "%d % der %", "%d %% der %%"),
        ("c", "%s has %d", "%s hat", ""),
        ("python", "%(a)s has %(b)d", "%(b)d hat %(a)s", "%(b)d hat %(a)s"),
        ("python-brace", "{a} has {b}", "{b} { {a}", "{b} {{ {a}"),
        ("no-c", "half", "50 %", "50 %"),
    ],
)
def test_a_draft_takes_the_arguments_of_its_source(msgfmt, flag, source, translation, expected):
    po = f'{header()}#, {flag}-format\nmsgid "{source}"\nmsgstr ""\n'
    content = filled(po.encode(), "a.po", lambda _: [translation])
    assert content.decode().endswith(f'msgstr "{expected}"\n')
    msgfmt(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (header().encode() + b'msgid "a\nmsgstr ""', "a.po, line 6: this is not a PO entry"),
        (header().encode() + b'msgid "\xff"', "a.po, line 6: this is not UTF-8"),
        (header(charset="klingon").encode(), "no charset klingon"),
        (header(charset="ASCII").encode() + b'msgid "a"\nmsgstr ""', "msgconv"),
        (
            header("nplurals=1; plural=n;").encode() + b'msgid "a" msgid_plural "b" msgstr[0] ""',
            "Plural-Forms",
        ),
    ],
)
def test_bad_files_are_refused(content, message):
    with pytest.raises(ChiasmError, match=message):
        filled(content, "a.po", lambda _: ["好"])


@pytest.mark.parametrize(
    ("charset", "encoding", "door"),
    [
        ("UTF-8", "latin-1", rb"T\303\274r"),
        ("UTF-8", "utf-8", rb"T\xc3\xbcr"),
        ("ISO-8859-1", "utf-8", b"T\xfcr"),
        ('ISO-"\n"8859-1', "utf-8", rb"T\374r"),
        ("CHARSET", "utf-8", "Tür".encode()),
        ("CHARSET", "latin-1", b"T\xfcr"),
    ],
)
def test_reading_and_filling_decode_alike(shout, charset, encoding, door):
    entries = b'msgid "door"\nmsgstr "%s"\n\nmsgid "%s"\nmsgstr ""\n' % (door, door)
    content = header(charset=charset).encode() + entries
    result = filled(content, "a.po", shout, encoding=encoding)
    assert shout.asked == ["Tür"]
    units = read(result, "a.po", ReadOptions(encoding)).units
    found = [(unit.source, unit.target, unit.state is State.UNREVIEWED) for unit in units]
    assert found == [("door", "Tür", False), ("Tür", "TÜR", True)]


@pytest.mark.parametrize(
    ("encoding", "charset"),
    [("utf-8", "UTF-8"), ("latin-1", "ISO-8859-1"), ("cp1252", "CP1252"), ("utf-16", "UTF-8")],
)
@pytest.mark.parametrize("field", ["Content-Type: text/plain; charset=CHARSET", "X-Other: a"])
def test_a_filled_template_names_its_charset(msgfmt, encoding, charset, field):
    head = header().replace("Content-Type: text/plain; charset=UTF-8", field)
    source = f'{head}msgid "a"\nmsgstr ""\n'.encode(encoding)
    content = filled(source, "a.po", lambda _: ["ü"], encoding=encoding)
    assert f"charset={charset}\\n".encode() in content
    assert content.endswith('msgstr "ü"\n'.encode(charset))
    msgfmt(content)


def test_a_pot_file_is_a_memory(write):
    content = f'{header(charset="ISO-8859-1")}msgid "door"\nmsgstr "Tür"\n'.encode("latin-1")
    memories = learned_from(write("a.pot", content))
    assert [(pair.source, pair.target) for pair in memories.pairs] == [("door", "Tür")]


def test_redrafting_replaces_only_fuzzy_translations(shout, msgfmt):
    done = header() + 'msgid "a"\nmsgstr "b"\n\n'
    entry = '#, fuzzy\nmsgid "c"\nmsgid_plural "d"\nmsgstr[0] "%s"\nmsgstr[1] "%s"\n'
    source = (done + entry % ("e", "f")).encode()
    content = filled(source, "a.po", shout, redraft=True)
    assert content.decode() == f"{done}{NOTE}\n" + entry % ("C", "D")
    assert filled(content, "a.po", shout, redraft=True) == content
    assert filled(source, "a.po", shout, minimum=0.9, redraft=True) == source
    msgfmt(content)


def updated(target, source, drafts=(), charset="utf-8"):
    files = read(target.encode(charset), "de.po"), read(source.encode(), "a.pot")
    return files[0].updated_from(files[1], drafts).content


PLURAL = '#, c-format\nmsgid "a file"\nmsgid_plural "%d files"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'


@pytest.mark.parametrize(("old", "flags"), [("%d alt", "c-format"), ("alt", "fuzzy, c-format")])
def test_an_obsolete_entry_that_returns_keeps_its_translation(msgfmt, old, flags):
    done = header() + 'msgid "a"\nmsgstr "b"\n'
    target = f'{done}\n# Kim\n#, c-format\n#~ msgid "%d old"\n#~ msgstr "{old}"\n'
    content = updated(target, f'{done}\n#, c-format\nmsgid "%d old"\nmsgstr ""\n')
    assert content.decode() == f'{done}\n# Kim\n#, {flags}\nmsgid "%d old"\nmsgstr "{old}"\n'
    if "fuzzy" not in flags:  # the check takes in fuzzy entries too
        msgfmt(content)


def test_a_new_entry_takes_the_charset_and_the_forms_of_its_file(msgfmt):
    source = header() + PLURAL.format("", "") + '\nmsgid "T\\303\\274r"\nmsgstr ""\n'
    head = header(RUSSIAN, "ISO-8859-1")
    content = updated(head, source, charset="latin-1")
    entries = PLURAL.format("", "") + 'msgstr[2] ""\n\nmsgid "Tür"\nmsgstr ""\n\n'
    assert content.decode("latin-1") == head + entries
    msgfmt(content)


def test_an_id_names_one_source_under_any_plural_rule():
    rules = "nplurals=1; plural=0;", "nplurals=2; plural=n != 1;", RUSSIAN
    files = (read((header(rule) + PLURAL.format("", "")).encode(), "a.po") for rule in rules)
    pairs = {(unit.id, unit.source) for file in files for unit in file.units}
    assert len(pairs) == len(dict(pairs))


def test_an_entry_that_is_partly_a_persons_is_kept_and_stays_fuzzy():
    file = read((header() + PLURAL.format("eine Datei", "")).encode(), "de.po")
    theirs, ours = (unit.id for unit in file.units)
    drafted = file.with_targets({ours: Draft("%d Dateien")})
    assert updated(drafted.content.decode(), header(), [ours]) == drafted.content
    assert drafted.write({theirs: "eine Datei"}) == drafted.content


def test_a_memory_gets_the_singular_first_and_the_form_for_five_last():
    rule = "nplurals=3; plural=n%10==1 ? 0 : n>4 ? 1 : 2;"
    content = header(rule) + PLURAL.format("%d a", "%d b") + 'msgstr[2] "%d c"\n'
    file = read(content.encode(), "a.po")
    found = [(unit.source, unit.plural_form) for unit in file.to_learn(file.units)]
    assert found == [("a file", 0), ("%d files", 0), ("%d files", 2), ("%d files", 1)]
