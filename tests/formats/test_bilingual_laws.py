"""What holds for every bilingual file, generated or real."""

import csv
import gzip
import io
import random
from html import escape

import pytest

from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions
from chiasm.formats.po.parsing import quoted
from chiasm.formats.table import read
from chiasm.formats.unit import State
from toys.bilingual_files import TRADOS, trados_unit, xliff_1, xliff_2
from toys.catalogues import catalogue, string

GERMAN = ReadOptions(source_language="en", target_language="de")
WORDS = ["dog", "Tür", "狗", '"so"', "a,b", "c;d", "<&>", "\\", "it's", "#~", "]]>"]
HEADER = (
    'msgid ""\nmsgstr "Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Plural-Forms: nplurals=2; plural=n != 1;\\n"\n'
)


def po(rows):
    def entry(key, source, target):
        start, target = (
            f'\n#: a.c\nmsgctxt "{key}"\nmsgid {quoted(source, "")}\n',
            quoted(target, ""),
        )
        if key % 3:
            return f"{start}msgstr {target}\n"
        return f'{start}msgid_plural "many"\nmsgstr[0] {target}\nmsgstr[1] {target}\n'

    return HEADER + "".join(entry(*row) for row in rows) + '\n#~ msgid "old"\n#~ msgstr "alt"\n'


def sides(source, target, name="target"):
    return f"<source>{escape(source)}</source>" + (target and f"<{name}>{escape(target)}</{name}>")


def grouped(rows, opening, unit, closing):
    groups = {}
    for row in rows:
        groups.setdefault(row[0] // 4, []).append("\n  " + unit(*row))
    return "".join(f"\n {opening % n}{''.join(own)}\n {closing}" for n, own in groups.items())


def version_1(rows):
    def unit(key, *texts):
        return f'<trans-unit id="{key}">{sides(*texts)}</trans-unit>'

    return xliff_1(grouped(rows, '<group id="g%d">', unit, "</group>"))


def version_2(rows):
    units = (
        f'\n<unit id="{key}"><segment>{sides(*texts)}</segment></unit>' for key, *texts in rows
    )
    return xliff_2("").replace('<unit id="u" ></unit>', "".join(units))


def trados(rows):
    def unit(key, source, target):
        text = trados_unit(escape(source), escape(target), target and ' conf="Translated"')
        return "\n" + text.replace('id="u"', f'id="{key}"')

    return xliff_1("".join(unit(*row) for row in rows), TRADOS)


def qt(rows):
    def message(key, source, target):
        return f"<message>{sides(source, target, 'translation')}</message>"

    contexts = grouped(rows, "<context><name>c%d</name>", message, "</context>")
    return f'<TS language="de">{contexts}\n</TS>'


def xcstrings(rows):
    def localizations(source, target):
        return {"en": string(source)} | ({"de": string(target)} if target else {})

    return catalogue({f"{key:02}": localizations(*texts) for key, *texts in rows})


def table(delimiter):
    def spelled(rows):
        out = io.StringIO()
        writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
        writer.writerows([("key", "source", "target"), *rows])
        return out.getvalue()

    return spelled


MAKERS = {
    "a.po": po,
    "1.xlf": version_1,
    "2.xlf": version_2,
    "a.sdlxliff": trados,
    "a.ts": qt,
    "a.csv": table(","),
    "a.tsv": table("\t"),
}


def phrase(rng, start):
    return " ".join([start, *rng.sample(WORDS, 3)])


def random_rows(rng):
    return [(n, phrase(rng, f"See {n}"), rng.choice(["", phrase(rng, "Da")])) for n in range(12)]


def made(name, rows, rng=None):
    text = MAKERS.get(name, xcstrings)(rows)
    if rng and rng.random() < 0.5:
        text = "\ufeff" + text.replace("\n", "\r\n")
    return read(text.encode(), name, GERMAN)


def facts(units):
    return [(unit.id, unit.source, unit.target, unit.state) for unit in units]


def is_within(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


def check_writing(file, unit, text):
    """Write one unit as a draft, and then as a person's."""
    group = [u for u in file.units if u.id == unit.id or (unit.group and u.group == unit.group)]
    ids = {own.id for own in group}
    texts = {own.id: text(own) for own in group}
    drafts = {id: Draft(text, 0.5, frozenset(["decoder"])) for id, text in texts.items()}
    drafted = file.with_targets(drafts)
    finished = drafted.with_targets(texts)
    marked = State.UNREVIEWED if file.marks_drafts else State.REVIEWED
    for written, state in (drafted, marked), (finished, State.REVIEWED):
        own = [(u.target, u.state) for u in written.units if u.id in ids]
        assert own == [(text, state) for text in texts.values()]
        others = (facts(u for u in one.units if u.id not in ids) for one in (file, written))
        assert next(others) == next(others)
    assert drafted.write(drafts) == drafted.content
    assert finished.write(texts) == finished.content
    assert b"chiasm" not in finished.content.lower()


@pytest.mark.parametrize("name", [*MAKERS, "a.xcstrings"])
@pytest.mark.parametrize("seed", range(4))
def test_writing(name, seed):
    rng = random.Random(seed)
    file = made(name, random_rows(rng), rng)
    assert len({unit.id for unit in file.units}) == len(file.units) >= 12
    assert file.write({}) == file.content
    assert file.write({unit.id: unit.target for unit in file.units}) == file.content
    for unit in rng.sample(file.units, 4):
        check_writing(file, unit, lambda _: phrase(rng, "Neu"))


@pytest.mark.parametrize("name", MAKERS)
@pytest.mark.parametrize("seed", range(8))
def test_updating(name, seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    source = made(name, [(key, text, "") for key, text, _ in rows], rng)
    target = made(name, [row for row in rows if rng.random() < seed / 8], rng)
    updated = target.updated_from(source)
    assert [unit.id for unit in updated.units] == [unit.id for unit in source.units]
    assert is_within(facts(target.units), facts(updated.units))
    assert is_within(target.content, updated.content)
    assert updated.content.count(b"\r\n") in (0, updated.content.count(b"\n"))
    assert updated.updated_from(source).content == updated.content

    smaller = made(name, [row for row in rows if rng.random() < 0.5])
    assert updated.updated_from(smaller).content == updated.content
    drafts = {unit.id: Draft("Entwurf") for unit in updated.units if unit.state is State.EMPTY}
    pruned = updated.with_targets(drafts).updated_from(smaller, drafts)
    kept = smaller.translations.keys() | (updated.translations.keys() - drafts.keys())
    assert [unit.id for unit in pruned.units] == [u.id for u in updated.units if u.id in kept]


@pytest.mark.parametrize("name", ["1.xlf", "2.xlf", "a.sdlxliff", "a.csv", "a.tsv"])
def test_a_changed_source_replaces_only_what_no_person_wrote(name):
    target = made(name, [(1, "a", ""), (2, "b", "ours"), (3, "c", "theirs")])
    source = made(name, [(1, "d", ""), (2, "e", ""), (3, "f", ""), (4, "g", "given")])
    updated = target.updated_from(source, [target.units[1].id])
    texts = [(unit.source, unit.target) for unit in updated.units]
    assert texts == [("d", ""), ("e", ""), ("c", "theirs"), ("g", "given")]


@pytest.mark.parametrize(
    ("name", "place", "comment"),
    [
        ("a.po", "#: a.c", "# Ask Kim\n#: a.c"),
        ("1.xlf", "</trans-unit>", "<note>Ask Kim</note></trans-unit>"),
        ("2.xlf", "<segment>", "<notes><note>Ask Kim</note></notes><segment>"),
        ("a.ts", "</source>", "</source><translatorcomment>Ask Kim</translatorcomment>"),
    ],
)
@pytest.mark.parametrize("rows", [[], [(1, "cat", "")]], ids=["lost", "changed"])
def test_a_comment_on_our_draft_stays(name, place, comment, rows):
    file = read(MAKERS[name]([(1, "dog", "")]).replace(place, comment).encode(), name)
    drafts = {file.units[0].id: Draft("Hund")}
    assert b"Ask Kim" in file.with_targets(drafts).updated_from(made(name, rows), drafts).content


def test_real_files(shared_data):
    patterns = "*.sdlxliff", "*.xliff", "*.ts", "*.po", "dev.po.gz"
    paths = sorted(path for pattern in patterns for path in shared_data.rglob(pattern))
    assert len(paths) >= 17
    for path in paths:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        file = read(content, path.name)
        finished = {u.id: u.target for u in file.units if u.state is State.REVIEWED}
        assert file.write(finished) == content == file.updated_from(file).content
        assert len(file.translations) == len(file.units)
        units = [u for u in file.units if u.state is not State.LOCKED and u.source[:1].isalpha()]
        for unit in random.Random(0).sample(units, min(1, len(units))):
            check_writing(file, unit, lambda own: "Neu " + own.source)


def test_django_gets_the_entries_of_its_next_release(releases, msgfmt):
    paths = sorted(releases.glob("django/old/co*/locale/[dp][el]/**/*.po"))
    paths += releases.glob("django/old/contrib/admin/locale/[dp][el]/**/*.po")
    assert len(paths) >= 6
    for path in paths:
        parts = list(path.relative_to(releases).parts)
        parts[1], parts[-3] = "new", "en"
        old, source = (read(p.read_bytes(), p.name) for p in (path, releases.joinpath(*parts)))
        updated = old.updated_from(source)
        msgfmt(updated.content)
        assert is_within(old.content, updated.content)
        assert is_within(facts(old.units), facts(updated.units))
        assert {u.group or u.id for u in source.units} <= {u.group or u.id for u in updated.units}
        assert updated.updated_from(source).content == updated.content
