import random

import polib
import pytest

import chiasm
from chiasm.formats.messages.format_flags import SYNTAXES
from toys.documents import filled

HEADER = (
    'msgid ""\nmsgstr "Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Plural-Forms: nplurals=2; plural=n != 1;\\n"\n\n'
)
#: For each flag, sets of directives that may stand in one message, parted by two spaces.
DIRECTIVES = {
    "awk": ["%s  %5.2f", "%2$s  %1$*3$d"],
    "boost": ["%1%  %2%", "%s  %_5d  %|5|"],
    "c": ["%s  %'lu  %%", "%2$s  %1$<PRIu64>", "% d  %.*s  %zu"],
    "c++": ["{}  {:>5}", "{1}  {0}"],
    "csharp": ["{0}  {1,-5:N2}  {{"],
    "d": ["%s  %,3d", "%2$s  %1$d"],
    "elisp": ["%S  %d"],
    "gcc-internal": ["%qs  %<  %D  %>", "%q+D  %wu  %.*s"],
    "gfc-internal": ["%L  %ld  %C"],
    "go": ["%v  %q  %+d", "%[2]s  %[1]d"],
    "java": ["{0}  {1,number,integer}", "'{'  {0,choice,0#-|1#1 + 1}"],
    "java-printf": ["%s  %,d  %n  %tY", "%2$s  %1$(d"],
    "javascript": ["%s  %j  %Id"],
    "kde": ["%1  %2  %3"],
    "kde-kuit": ["%1  <filename>%2</filename>"],
    "librep": ["%S  %^d"],
    "lisp": ["~A  ~D  ~:P  ~%", "~10,'0D  ~{  ~S  ~^  ~}", "~@[  ~a  ~]"],
    "lua": ["%q  %5d"],
    "modula2": ["%s  %-05d"],
    "objc": ["%@  %ld"],
    "object-pascal": ["%s  %m", "%1:s  %0:-5d"],
    "ocaml": ["%S  %Ld  %!"],
    "perl": ["%s  %vd  %I64d"],
    "perl-brace": ["{dog}  {cat}"],
    "php": ["%s  %'*10d", "%2$s  %1$d"],
    "python": ["%s  %r", "%(the dog)s  %(cat)05d"],
    "python-brace": ["{dog.name}  {cat:>{width}}"],
    "qt": ["%1  %L2  %10"],
    "qt-plural": ["%n", "%Ln"],
    "ruby": ["%{dog}  %<cat>5.2f", "%p  %d"],
    "rust": ["{}  {:?}", "{dog}  {cat:>5}"],
    "scheme": ["~A  ~S  ~%  ~5D"],
    "sh": ["$dog  ${cat}  $the_dog"],
    "sh-printf": ["%s  \\n  %5d"],
    "smalltalk": ["%1  %2  %%"],
    "tcl": ["%s  %ld"],
    "ycp": ["%1  %2"],
}
CASES = [(flag, own.split("  ")) for flag, sets in DIRECTIVES.items() for own in sets]
FRAMES = ["He turns {} on.", "The dog sees {}", "{} sleeps. The dog is big.", "He sees ({})."]


def catalogue(entries):
    flagged = (polib.POEntry(msgid=text, flags=[f"{flag}-format"]) for flag, text in entries)
    body = "\n".join(
        f"{entry}".replace("msgid", f'msgctxt "{n}"\nmsgid', 1) for n, entry in enumerate(flagged)
    )
    return HEADER + body


def drafts(content):
    return [entry.msgstr for entry in polib.pofile(content.decode())]


def test_every_flag_has_a_case():
    assert set(DIRECTIVES) == set(SYNTAXES)


def test_a_model_keeps_every_directive(demo_model, write, msgfmt):
    cases = [(*case, frame) for case in CASES for frame in FRAMES]
    sources = [(flag, frame.format(" and the dog ".join(own))) for flag, own, frame in cases]
    file = write("a.po", catalogue(sources))
    chiasm.Translator(demo_model).translate_file(file, file)
    msgfmt(file.read_bytes())
    for (_, directives, _), draft in zip(cases, drafts(file.read_bytes()), strict=True):
        assert [directive for directive in directives if directive not in draft] == []
        assert "Hund" in draft or len(directives) == 1


@pytest.mark.parametrize("seed", range(10))
def test_any_order_and_stray_marks_pass_msgfmt(msgfmt, seed):
    rng = random.Random(seed)
    strays = ["%", "%%", "%7", "%x", "~", "~X", "{", "}", "{7}", "'", "''", "<", "&", "\\", "5 %"]

    def jumbled(own):
        words = own + rng.sample(strays, 3)
        return " und ".join(rng.sample(words, len(words)))

    file = catalogue((flag, " and ".join(own)) for flag, own in CASES).encode()
    by_source = {" and ".join(own): jumbled(own) for _, own in CASES}
    content = filled(file, "a.po", lambda texts: [by_source[text] for text in texts])
    msgfmt(content)
    assert sum(map(bool, drafts(content))) >= 0.9 * len(CASES)


@pytest.mark.parametrize(
    ("flag", "source", "asked", "translation", "expected"),
    [
        ("java", "Don''t open {0}", "Don't open {0}", "N'ouvre pas {0}", "N''ouvre pas {0}"),
        ("java", "Open ''{0}''", "Open '{0}'", "l'image '{0}'", "l''image ''{0}''"),
        ("java", "Use '{0}' for {1}", None, "l'un '{0}' {1} }", "l''un '{0}' {1} '}'"),
        ("java", "Open {0}", None, "l''image {0}", "l''image {0}"),
        ("java", "Open {0}", None, "Ouvre", ""),
        ("lisp", "~A has ~D", None, "~D ~ ~A", "~A ~~ ~D"),
        ("lisp", "~D file~:P", None, "~D Dateien", "~D Dateien"),
        ("qt", "%1 of %2", None, "%2 % %1 %3", "%2 % %1 % 3"),
        ("possible-sh", "$a dollars", None, "$a $", ""),
        ("ycp", "%1 per cent", None, "%1 %", "%1 %%"),
    ],
)
def test_a_draft_is_fitted(msgfmt, flag, source, asked, translation, expected):
    translate = {asked or source: translation}.__getitem__
    file = catalogue([(flag, source)]).encode()
    content = filled(file, "a.po", lambda texts: list(map(translate, texts)))
    assert drafts(content) == [expected]
    msgfmt(content)


def plural_entry(flag, singular, plural):
    sources = f'msgid "{singular}"\nmsgid_plural "{plural}"'.replace("\\", "\\\\")
    return f'#, {flag}-format\n{sources}\nmsgstr[0] ""\nmsgstr[1] ""\n\n'


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("kept", [slice(0), slice(1), slice(1, 2)], ids=["none", "first", "second"])
def test_a_singular_with_fewer_directives_passes_msgfmt(msgfmt, kept, count):
    cases = [(flag, own[:count]) for flag, own in CASES if not {"%<", "~{", "~@["} & set(own)]
    entries = [
        plural_entry(flag, f"dog {n} " + " ".join(own[kept]), "dogs " + " ".join(own))
        for n, (flag, own) in enumerate(cases)
    ]
    content = filled((HEADER + "".join(entries)).encode(), "a.po", list)
    msgfmt(content)
    assert all(all(entry.msgstr_plural.values()) for entry in polib.pofile(content.decode()))


def test_the_form_for_one_may_spell_its_number_out(msgfmt):
    file, replies = HEADER + plural_entry("c", "%d dog", "%d dogs"), ["ein Hund", "%d Hunde"]
    content = filled(file.encode(), "a.po", lambda _: replies)
    msgfmt(content)
    assert list(polib.pofile(content.decode())[0].msgstr_plural.values()) == replies
