"""An engine that reads markup: its sound replies are taken whole, and the others refused."""

import pickle
import shutil

import polib
import pytest

import chiasm
from chiasm.api.serving import by_sentence
from chiasm.engines.chat.consent import ServerSource
from chiasm.engines.engine import Reply

THINGS = {
    "file": "Datei", "layer": "Ebene", "selection": "Auswahl", "mask": "Maske", "page": "Seite",
    "palette": "Palette", "view": "Ansicht", "group": "Gruppe", "font": "Schrift", "list": "Liste",
}  # fmt: skip
DEEDS = {
    "Open": "öffnen", "Save": "speichern", "Close": "schließen", "Delete": "löschen",
    "Copy": "kopieren", "Print": "drucken",
}  # fmt: skip
MEMORY = [
    pair
    for thing, ding in THINGS.items()
    for deed, tun in DEEDS.items()
    if (thing, deed) != ("mask", "Print")
    for pair in [
        (f"_{deed} {thing}", f"_{ding} {tun}"),
        (f"{deed} the {thing} '%s' now.", f"Die {ding} »%s« jetzt {tun}."),
    ]
]
TURNS = {"Rotate": "drehen", "Shrink": "verkleinern", "Share": "teilen", "Lock": "sperren"}
DEV = {
    f"{deed} the {thing} '%s' now.": f"Die {ding} »%s« jetzt {tun}."
    for thing, ding in THINGS.items()
    for deed, tun in TURNS.items()
}
SOURCE, GOOD = "Rotate the layer now.", "Die Ebene jetzt rotieren."


class ScriptedEngine:
    """Echoes what it has no reply for."""

    reads_markup = True

    def __init__(self):
        self.replies, self.questions = {}, []

    def translate(self, questions):
        self.questions += questions
        found = (self.replies.get(own.source, own.source) for own in questions)
        return [[own if isinstance(own, Reply) else Reply(own)] for own in found]

    @property
    def asked(self):
        return [question.source for question in self.questions]


def scripted(patch):
    engine, source = ScriptedEngine(), ServerSource("http://127.0.0.1:1/v1", "scripted")
    patch.setattr("chiasm.training.pipeline.find_source", lambda *_: source)
    for module in "training.pipeline", "translation.base_engine.opening":
        patch.setattr(f"chiasm.{module}.open_engine", lambda *_: engine)
    return engine


def catalogue(path, pairs):
    entries = polib.POFile()
    entries.metadata = {"Language": "de", "Content-Type": "text/plain; charset=UTF-8"}
    entries.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in pairs)
    entries.save(str(path))
    return path


def trained(folder, **options):
    memory = catalogue(folder / "memory.po", MEMORY)
    return chiasm.train(memory, folder / "model", base="http://127.0.0.1:1/v1", **options)


@pytest.fixture
def engine(monkeypatch):
    return scripted(monkeypatch)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replies")
    with pytest.MonkeyPatch.context() as patch:
        scripted(patch)
        trained(folder, tune=False)
    return folder / "model"


@pytest.fixture
def translator(model, engine):
    return chiasm.Translator(model)


def test_a_sound_reply_is_the_draft_with_its_own_form(translator, engine):
    source, reply = "Rotate the layer '%s' now.", "Drehe die EBENE „%s“ jetzt."
    engine.replies[source] = reply
    best, second, *_ = translator.nbest(source, 3)
    assert (best.text, best.origin, best.refusal) == (reply, "engine", None)
    assert (second.origin, second.text) == ("decoder", best.second_opinion.text)
    assert best.alignment
    assert [step.rule.origin for step in best.derivation] == ["engine"]
    assert pickle.loads(pickle.dumps(best)).second_opinion.text == second.text
    assert "EBENE" in best._repr_html_()
    [question] = engine.questions
    assert len(question.matches) == 3
    assert set(question.matches) <= set(MEMORY)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"Sure! Here is the translation:\n\n{GOOD}", "chatter"),
        (f"Hier ist die Übersetzung: {GOOD}", "chatter"),
        (f"以下是翻译：{GOOD}", "chatter"),
        (f"{GOOD}\n(Anmerkung: wörtlich)", "chatter"),
        (f"{GOOD} (Note: literal translation)", "chatter"),
        (f"{GOOD} Hope this helps.", "chatter"),
        (f"{SOURCE} = {GOOD}", "chatter"),
        (f"```\n{GOOD}", "chatter"),
        (f"{GOOD}<|im_end|>", "chatter"),
        (f"{GOOD}\0", "chatter"),
        (GOOD + " rotieren." * 9, "looping"),
        (f"{GOOD} {GOOD}", "looping"),
        (Reply(GOOD, is_cut=True), "cut short"),
        ("Die Ebene", "cut short"),
        (" \n", "empty"),
        (SOURCE, "untranslated"),
        ("Die Ebene %s jetzt rotieren.", "faulty"),
    ],
)
def test_what_is_no_translation_gives_way_to_our_draft(translator, engine, reply, cause):
    engine.replies[SOURCE] = reply
    found = translator.nbest(SOURCE, 3)
    assert found[0].refusal == cause
    assert {result.origin for result in found} == {"decoder"}


@pytest.mark.parametrize(
    ("source", "reply", "draft"),
    [
        (SOURCE, f"```text\n{GOOD}\n```", GOOD),
        (SOURCE, f"<think>A verb.\nGerman.</think>\n“{GOOD}”", GOOD),
        (f" {SOURCE}\n", GOOD, f" {GOOD}\n"),
        ("_Rotate layer", "Ebene rotieren", "Ebene _rotieren"),
        ("_Rotate layer", "_Ebene _rotieren", "_Ebene rotieren"),
        ("Rotate layer", "_Ebene rotieren", "Ebene rotieren"),
        ("Rotate layer by 1.5", "Ebene um 2,5 drehen", "Ebene um 1,5 drehen"),
        ("Rotate layer %s", "Ebene %d drehen", "Ebene %s drehen"),
        ("Rotate the mask '%s' now.", "Die Maske »« jetzt drehen.", "Die Maske »%s« jetzt drehen."),
    ],
)
def test_only_what_must_change_is_mended(translator, engine, source, reply, draft):
    engine.replies[source] = reply
    found = translator.translate(source)
    assert (found.text, found.origin) == (draft, "engine")


def test_a_term_of_the_glossary_is_sent_and_enforced(model, engine, write):
    engine.replies[SOURCE] = GOOD
    found = chiasm.Translator(model, glossary=write("terms.tsv", "layer\tFolie\n")).translate(
        SOURCE
    )
    assert found.text == "Die Folie jetzt rotieren."
    assert engine.questions[0].terms == (("layer", "Folie"),)


def test_agreement_raises_confidence(translator, engine):
    source = "Print the mask '%s' now."
    engine.replies[source] = "Die Maske »%s« jetzt drucken."
    agreed = translator.translate(source)
    engine.replies[source] = "Drucke nun die Maske »%s« aus."
    other = translator.translate(source)
    assert agreed.origin == other.origin == "engine"
    assert agreed.confidence > other.confidence + 0.1


def test_matches_and_corrections_come_first_and_are_not_asked_for(model, engine, tmp_path):
    translator = chiasm.Translator(shutil.copytree(model, tmp_path / "model"))
    translator.learn("Mind the gap.", "Vorsicht an der Kante.")
    lines = ["_Open file", "Mind the gap.", "Mind the gap. Open the file '%s' now.", "%s: %d", ""]
    found = translator.translate_batch(lines)
    assert [result.origin for result in found[:3]] == ["memory", "learned", "learned"]
    assert engine.asked == []
    engine.replies[f"Mind the gap. {SOURCE}"] = f"Auf die Lücke achten. {GOOD}"
    assert translator.translate(f"Mind the gap. {SOURCE}").text == f"Vorsicht an der Kante. {GOOD}"


def test_a_file_is_asked_for_by_whole_units_and_the_summary_counts(cli, model, engine, tmp_path):
    paragraph = f"{SOURCE} Shrink the mask now.\n"
    message = "{n, plural, one {Rotate # layer} other {Rotate # layers}}"
    engine.replies = {
        paragraph: f"{GOOD} Die Maske jetzt stauchen.",
        message: "{n, plural, one {# Ebene drehen} other {# Ebenen drehen}}",
        "Print the mask now.": "Sure:\nDie Maske jetzt drucken.",
    }
    path = catalogue(tmp_path / "de.po", dict.fromkeys(engine.replies, "").items())
    assert cli("count", model, path).status == 0
    assert engine.asked == []
    summary = " ".join(cli("translate", model, path, "-o", path).err.split())
    assert engine.asked == list(engine.replies)
    first, second, third = polib.pofile(str(path))
    assert (first.msgstr, second.msgstr) == (
        engine.replies[paragraph] + "\n",
        engine.replies[message],
    )
    assert "from the engine" in first.tcomment
    assert "from the decoder" in third.tcomment
    assert "2 from the engine" in summary
    assert "not used: 1 (1 chatter)" in summary


def test_a_reply_stays_text_in_a_page(cli, model, engine, write, tmp_path):
    engine.replies["Rotate layer and mask"] = "Ebene & Maske drehen"
    page = write("page.html", "<p>Rotate layer and mask</p>")
    cli("translate", model, page, "-o", tmp_path / "de.html")
    assert (tmp_path / "de.html").read_text("utf-8") == "<p>Ebene &amp; Maske drehen</p>"


def test_the_server_asks_for_whole_paragraphs(translator, engine):
    paragraph = f"{SOURCE} Shrink the mask now."
    engine.replies[paragraph] = reply = f"{GOOD} Die Maske jetzt stauchen."
    found = by_sentence(
        translator, [paragraph], lambda lines: list(map(str, translator.translate_batch(lines)))
    )
    assert (found, engine.asked) == ([reply], [paragraph])


def test_a_prefix_goes_on_with_the_reply_while_it_fits(translator, engine):
    engine.replies[SOURCE] = GOOD
    assert translator.translate(SOURCE, prefix="Die Ebene j").text == GOOD
    assert translator.translate(SOURCE, prefix="Jetzt ").text.startswith("Jetzt ")


def test_explain_shows_the_memorys_term(cli, model, engine):
    engine.replies[SOURCE] = "Die Schicht jetzt drehen."
    out = cli("explain", model, SOURCE).out
    assert "→ Die Schicht jetzt drehen." in out
    assert "layer: “Ebene”" in out


def test_tuning_keeps_a_good_engine_and_learns_the_memorys_quotes(engine, tmp_path):
    dev = DEV | {f"{SOURCE} Lock the mask now.": f"{GOOD} Die Maske jetzt sperren."}
    engine.replies = {s: t.replace("»", '"').replace("«", '"') for s, t in dev.items()}
    translator = trained(tmp_path, dev=catalogue(tmp_path / "dev.po", dev.items()))
    assert sorted(engine.asked) == sorted(dev)
    assert translator.report["dev"]["extras"]["base"]["with"]["edits"] == 0
    engine.replies["Fold the page '%s' now."] = 'Die Seite "%s" jetzt falten.'
    assert translator.translate("Fold the page '%s' now.").text == "Die Seite »%s« jetzt falten."


def test_tuning_turns_a_weak_engine_down_and_it_is_not_asked_again(engine, tmp_path):
    engine.replies = dict.fromkeys(DEV, "Man sollte »%s« wohl eher lassen.")
    translator = trained(tmp_path, dev=catalogue(tmp_path / "dev.po", DEV.items()))
    assert not translator.report["dev"]["extras"]["base"]["used"]
    engine.questions.clear()
    assert translator.translate(SOURCE).origin == "decoder"
    assert engine.asked == []
