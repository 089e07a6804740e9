import pytest

from chiasm.formats.language_pair import LanguagePair
from chiasm.jobs.reading import read_segments
from chiasm.training.inputs.paths import read_inputs

PAIRS = [
    ("The hut was built in 1921 by Anna Keller.", "Die Hütte wurde 1921 von Anna Keller gebaut."),
    ('It has 48 beds, "R&D" < 2 rooms.', 'Sie hat 48 Betten, "R&D" < 2 Zimmer.'),
    ("=SUM(7) is a formula.", "=SUM(7) ist eine Formel."),
]
CODES = ("--source-lang", "en", "--target-lang", "de")


def pairs_in(path):
    return [
        (pair.source, pair.target) for pair in read_inputs([path], "utf-8", LanguagePair()).pairs
    ]


@pytest.fixture
def files(write):
    return [
        write(name, "\n".join(own))
        for name, own in zip("ab", zip(*PAIRS, strict=True), strict=True)
    ]


@pytest.mark.parametrize("name", ["m.tmx", "m.tsv", "m.csv", "m.tmx.gz"])
@pytest.mark.parametrize("codes", [CODES, ()])
def test_the_memory_reads_back_as_it_was_paired(cli, files, tmp_path, name, codes):
    assert cli("pair", *files, "-o", tmp_path / name, *codes).status == 0
    assert pairs_in(tmp_path / name) == PAIRS


def test_a_memory_without_languages_trains(cli, files, tmp_path):
    assert "--source-lang" in cli("pair", *files, "-o", tmp_path / "m.tmx").err
    assert cli("train", tmp_path / "m.tmx", "-o", tmp_path / "model", "--no-tune").status == 0


def test_links_count_blank_lines_and_lines_are_not_split(cli, write):
    source = write("a", f"{PAIRS[0][0]} {PAIRS[1][0]}\n\n{PAIRS[2][0]}\n")
    target = write("b", "\n".join(target for _, target in PAIRS))
    assert cli("pair", source, target, "--links").out == "[0]:[0, 1]\n[2]:[2]\n"


@pytest.mark.parametrize("name", ["m.tmx", "m.tsv"])
def test_a_doubtful_pair_is_shown_and_not_trained_on(cli, write, tmp_path, name):
    ours = [f"Room {n} has {n + 100} beds." for n in range(20)]
    theirs = [f"Raum {n} hat {n + 100} Betten." for n in range(20)]
    files = write("a", "\n".join(ours[:8] + ours[7:])), write("b", "\n".join(theirs))
    assert "doubtful: 1." in cli("pair", *files, "-o", tmp_path / name, *CODES).err
    assert theirs[7] in (tmp_path / name).read_text("utf-8")
    assert [target for _, target in pairs_in(tmp_path / name)] == theirs[:7] + theirs[8:]


def test_two_formats_pair_by_sentence_and_keep_the_codes_that_they_share(cli, write, tmp_path):
    source = write("a.md", "Anna built *hut 7* in 1921. It has **48** beds.\n\nCall *555* now.\n")
    target = write(
        "b.html", "<p>Anna baute Hütte 7 1921. Sie hat <b>48</b> Betten.<p>Ruf <i>555</i> an."
    )
    cli("pair", source, target, "-o", tmp_path / "m.tsv")
    assert pairs_in(tmp_path / "m.tsv") == [
        ("Anna built hut 7 in 1921.", "Anna baute Hütte 7 1921."),
        ("It has <g1>48</g1> beds.", "Sie hat <g1>48</g1> Betten."),
        ("Call <g1>555</g1> now.", "Ruf <g1>555</g1> an."),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Yes\n\nNo\n\nYes\n"),
        ("a.html", "<p>Yes<p>No<p>Yes"),
        ("a.json", '["Yes", "No", "Yes"]'),
        (
            "a.srt",
            "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{w}\n\n" for w in ("Yes", "No", "Yes")),
        ),
    ],
)
def test_a_repeated_paragraph_is_read_each_time(write, name, content):
    assert read_segments(write(name, content), "utf-8") == ["Yes", "No", "Yes"]


def test_a_model_finds_omissions_that_lengths_cannot(cli, write, demo_model, demo_pairs):
    kept = [i for i in range(24) if i % 4 != 1]
    source = write("a", "\n".join(source for source, _ in demo_pairs[:24]))
    target = write("b", "\n".join(demo_pairs[i][1] for i in kept))
    right = {f"[{i}]:[{j}]" for j, i in enumerate(kept)}
    alone, helped = (
        right.intersection(cli("pair", source, target, "--links", *more).out.splitlines())
        for more in ((), ("--model", demo_model))
    )
    assert len(alone) < len(helped)
    assert len(helped) > 0.8 * len(right)


def test_mistakes_are_refused_and_nothing_is_written(cli, write, files, tmp_path):
    out, table = tmp_path / "m.tmx", write("t.csv", "source,target\nYes,\n")
    cli("pair", files[0], write("blank", "\n \n"), "-o", out).assert_refused("blank", "no text")
    cli("pair", files[0], tmp_path / "gone", "-o", out).assert_refused("gone")
    cli("pair", files[0], files[0], "-o", out).assert_refused("same text")
    cli("pair", *files, "-o", tmp_path / "m.docx").assert_refused(".tmx")
    cli("pair", table, files[1], "-o", table).assert_refused("one of the documents")
    assert not out.exists()


def test_real_articles_reach_the_documented_accuracy(cli, shared_data):
    article = shared_data / "sentence-alignment" / "dev"
    out = cli("pair", article.with_suffix(".de"), article.with_suffix(".fr"), "--links").out
    found, gold = (
        {line for line in text.splitlines() if "[]" not in line}
        for text in (out, article.with_suffix(".gold").read_text("utf-8"))
    )
    assert 2 * len(found & gold) / (len(found) + len(gold)) > 0.89
