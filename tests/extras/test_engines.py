"""Each family of engine, as a tiny one with random weights, and what goes wrong with them."""

import io
import json
import shutil

import pytest

from chiasm import ChiasmError
from chiasm import extras as advice
from chiasm.engines.engine import Question
from chiasm.engines.files import find_engine
from chiasm.engines.runner import Runner, runner_of
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files

SENTENCE = "The dog sees my sister."
QUESTION = Question(SENTENCE)
SHAPE = {"d_model": 16, "max_position_embeddings": 512} | {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 16}.items()
}


def pieces_of_the_demo():
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    file, lines = io.BytesIO(), read_lines(demo_files("train")[0])
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=file,
        model_type="bpe",
        vocab_size=120,
        minloglevel=2,
    )
    processor = SentencePieceProcessor(model_proto=file.getvalue())
    return file.getvalue(), [processor.id_to_piece(id) for id in range(3, 120)]


def write_engine(folder, family):
    import transformers as hub

    definition, pieces = pieces_of_the_demo()
    folder.mkdir()
    if family.startswith("marian"):
        words = ["</s>", "<unk>", *[">>deu<<", ">>nld<<"] * (family != "marian"), *pieces, "<pad>"]
        files = ["source.spm", "target.spm"]
    else:
        words, files = ["<s>", "<pad>", "</s>", "<unk>", *pieces], ["sentencepiece.bpe.model"]
    for name in files:
        (folder / name).write_bytes(definition)
    ids, paths = {word: id for id, word in enumerate(words)}, [str(folder / name) for name in files]
    (folder / "vocab.json").write_text(json.dumps(ids))
    if family.startswith("marian"):
        target = "de" if family == "marian" else "gmw"
        tokenizer = hub.MarianTokenizer(
            *paths, str(folder / "vocab.json"), source_lang="en", target_lang=target
        )
        pad = len(words) - 1
        config = hub.MarianConfig(
            vocab_size=len(words), pad_token_id=pad, decoder_start_token_id=pad, **SHAPE
        )
        model = hub.MarianMTModel(config)
    else:
        if family == "m2m":
            tokenizer = hub.M2M100Tokenizer(str(folder / "vocab.json"), *paths, src_lang="en")
        else:
            tokenizer = hub.NllbTokenizer(vocab=ids, merges=[], src_lang="eng_Latn")
        size = len(words) + 108 if family == "m2m" else len(tokenizer)
        model = hub.M2M100ForConditionalGeneration(hub.M2M100Config(vocab_size=size, **SHAPE))
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return tokenizer


@pytest.fixture
def engine(extras, tmp_path, monkeypatch):
    from chiasm.engines import conversion

    monkeypatch.setattr(conversion, "cache_folder", lambda: tmp_path / "cache")

    def made(family="marian"):
        return tmp_path / family, write_engine(tmp_path / family, family)

    return made


@pytest.mark.parametrize(
    ("family", "source_tags", "target_tags"),
    [
        ("marian", [], []),
        ("marian-group", [">>deu<<"], []),
        ("m2m", ["__en__"], ["__de__"]),
        ("nllb", ["eng_Latn"], ["deu_Latn"]),
    ],
)
def test_a_family_is_prompted_as_its_tokenizer_would(engine, family, source_tags, target_tags):
    folder, tokenizer = engine(family)
    source = find_engine(str(folder))
    runner = Runner(source, ("en-GB", "de"))
    ours = runner._pieces(SENTENCE)
    theirs = tokenizer.convert_ids_to_tokens(tokenizer(SENTENCE)["input_ids"])
    assert ours[: len(source_tags)] == source_tags
    assert list(runner._prompt.target_tags) == target_tags
    if family == "nllb":  # this tiny tokenizer has no merges
        assert (ours[0], ours[-1]) == (theirs[0], theirs[-1])
    else:
        assert ours[family == "marian-group" :] == theirs
    [outputs] = runner.translate([QUESTION])
    assert len(outputs) == 2
    assert outputs[0].log_prob >= outputs[1].log_prob
    with pytest.raises(ChiasmError, match="this model en into tlh"):
        Runner(source, ("en", "tlh"))


def test_a_long_sentence_is_passed_over_with_a_warning(engine, caplog):
    runner = Runner(find_engine(str(engine()[0])), (None, None))
    assert list(map(len, runner.translate([Question("the dog " * 200), QUESTION]))) == [0, 2]
    assert "too long for the base engine" in caplog.text


def test_a_converted_engine_needs_no_pytorch(engine, tmp_path, monkeypatch):
    folder, _ = engine()
    expected = Runner(find_engine(str(folder)), ("en", "de")).translate([QUESTION])
    own = shutil.copytree(
        next((tmp_path / "cache").glob("engines/*/model.bin")).parent, tmp_path / "ct2"
    )
    for path in folder.glob("*.spm"):
        shutil.copy(path, own)
    monkeypatch.setattr(advice, "find_spec", lambda name: None if name == "torch" else name)
    assert Runner(find_engine(str(own)), ("en", "de")).translate([QUESTION]) == expected


def test_an_engine_that_changed_or_moved_is_named(engine):
    folder, _ = engine()
    source = find_engine(str(folder))
    assert runner_of(source, ("en", "de")) is runner_of(source, ("en", "de"))
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ChiasmError, match="has changed since"):
        runner_of(source, ("en", "de"))
    with pytest.raises(ChiasmError, match="cannot be read"):
        Runner(find_engine(str(folder)), ("en", "de"))
    folder.rename(folder.with_name("elsewhere"))
    with pytest.raises(ChiasmError, match=r"no longer in .*--add --base"):
        Runner(source, ("en", "de"))


def test_training_refuses_at_once(engine, cli, tmp_path, monkeypatch):
    folder, _ = engine("m2m")
    train = "train", *demo_files("train"), "-o", tmp_path / "model", "--base"
    cli(*train, folder).assert_refused("--source-lang")
    cli(*train, folder, "--tokenize", "none").assert_refused("--tokenize auto")
    cli(*train, folder, "--system", "ibm4").assert_refused("--base")
    cli(*train, tmp_path / "missing").assert_refused("There is no folder")

    def offline(*arguments, **options):
        raise ConnectionError("The network is unreachable.")

    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    cli(*train, "some/engine").assert_refused("cannot be downloaded", "unreachable")
    with monkeypatch.context() as patch:
        patch.setattr(advice, "find_spec", lambda name: None)
        cli(*train, folder).assert_refused("[base]")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    cli(*train, folder).assert_refused("pickles")
    assert not (tmp_path / "model").exists()
