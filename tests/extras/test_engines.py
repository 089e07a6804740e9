"""Each family of engine, as a tiny one with random weights, and what goes wrong with them."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from chiasm import ChiasmError
from chiasm import extras as advice
from chiasm.engines import conversion, converter
from chiasm.engines.engine import Question
from chiasm.engines.families import prompt_for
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
    """Makes one. Unless it is to be `apart`, it is converted in this process, which is quicker."""
    monkeypatch.setattr(conversion, "cache_folder", lambda: tmp_path / "cache")

    def made(family="marian", apart=False):
        if not apart:
            monkeypatch.setattr(conversion, "_convert", converter.convert)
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
    (own / "target.spm").unlink()
    with pytest.raises(ChiasmError, match=r"source.spm target.spm for Marian.*--copy_files"):
        find_engine(str(own))


def test_an_engine_that_changed_or_moved_is_named(engine):
    folder, _ = engine()
    source = find_engine(str(folder))
    assert runner_of(source, ("en", "de")) is runner_of(source, ("en", "de"))
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ChiasmError, match="has changed since"):
        runner_of(source, ("en", "de"))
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


def test_pytorch_and_ctranslate2_never_share_a_process(engine, tmp_path, write):
    folder, _ = engine(apart=True)
    log = tmp_path / "loaded.txt"
    write(
        "watch/sitecustomize.py",
        f"import atexit, sys\nlog = open({str(log)!r}, 'a', buffering=1)\n"
        "heavy = 'torch', 'ctranslate2._ext'\n"
        "atexit.register(lambda: print(*filter(sys.modules.get, heavy), file=log))\n",
    )
    script = write(
        "script/run.py",
        "from chiasm.engines import engine, files, runner\n"
        f"own = runner.Runner(files.find_engine({str(folder)!r}), ('en', 'de'))\n"
        "assert len(own.translate([engine.Question('The dog')])[0]) == 2\n",
    )
    write("torch.py", "raise SystemExit('a file of the working folder was imported')")
    imports = os.pathsep.join([str(tmp_path / "watch"), *filter(None, sys.path)])
    variables = {"PYTHONPATH": imports, "NUMBA_CACHE_DIR": "cache"}
    subprocess.run([sys.executable, script], cwd=tmp_path, env=os.environ | variables, check=True)
    assert list(filter(None, log.read_text("utf-8").splitlines())) == ["torch", "ctranslate2._ext"]


def test_damaged_weights_are_named(engine, tmp_path, capsys):
    folder, _ = engine()
    (folder / "model.safetensors").write_bytes(b"damaged")
    assert converter.main([str(folder), str(tmp_path / "output")]) == 1
    assert "header" in capsys.readouterr().out


def test_a_checkpoint_that_lacks_weights_is_refused(engine, tmp_path):
    from safetensors.torch import load, save

    folder, _ = engine(apart=True)
    path = folder / "model.safetensors"
    kept = {name: own for name, own in load(path.read_bytes()).items() if ".decoder." not in name}
    path.write_bytes(save(kept, {"format": "pt"}))
    with pytest.raises(ChiasmError, match=r"cannot be read: It lacks \d+ .* model.decoder"):
        Runner(find_engine(str(folder)), ("en", "de"))
    assert not list((tmp_path / "cache").rglob("model.bin"))


@pytest.mark.parametrize("family", ["marian", "m2m", "nllb"])
def test_the_advice_for_pickles_works(engine, tmp_path, monkeypatch, caplog, family):
    import torch
    from safetensors.torch import load

    folder = engine(family)[0].rename(tmp_path / "my engine")
    torch.save(load((folder / "model.safetensors").read_bytes()), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(ChiasmError, match="pickles") as refusal:
        find_engine(str(folder))
    monkeypatch.chdir(tmp_path)
    words = shlex.split(str(refusal.value).splitlines()[-1], posix=os.name != "nt")
    assert words[1:3] == ["-m", converter.__name__]
    assert converter.main([word.strip('"') for word in words[3:]]) == 0
    assert len(Runner(find_engine("converted-engine"), ("en", "de")).translate([QUESTION])[0]) == 2
    assert "cannot be checked" not in caplog.text


def test_a_pair_that_cannot_be_checked_gets_a_warning(engine, caplog):
    folder, _ = engine()
    (folder / "tokenizer_config.json").unlink()
    Runner(find_engine(str(folder)), ("en", "pl"))
    assert caplog.text.count("the pair cannot be checked") == 1


def test_a_gpu_that_fails_at_first_use_gives_way_to_the_cpu(engine, cli, tmp_path, monkeypatch):
    import ctranslate2

    class WithoutCublas:
        device = "cuda"

        def translate_batch(self, *arguments, **options):
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    def translator(path, device, real=ctranslate2.Translator, **options):
        return real(path, device, **options) if device == "cpu" else WithoutCublas()

    monkeypatch.setattr(ctranslate2, "Translator", translator)
    memory = tmp_path / "memory.tsv"
    memory.write_text("the dog\tder Hund\nmy sister\tmeine Schwester\n")
    options = "--base", engine()[0], "--no-tune", "--dev", memory
    outcome = cli("train", memory, "-o", tmp_path / "model", *options)
    assert outcome.status == 0
    assert outcome.err.count("on the CPU. The GPU failed: Library libcublas.so.12") == 1


def target_tag(folder, files, vocabulary, code):
    for name in files:
        (folder / name).touch()
    prompt = prompt_for("engine", folder, vocabulary, ("en", code))
    return (prompt.target_tags or prompt.source_tags)[0]


def test_languages_are_found_among_the_real_tags_of_nllb_and_m2m(extras, tmp_path):
    from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES as M2M
    from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB

    def tags(vocabulary, codes):
        files = ["sentencepiece.bpe.model"]
        return " ".join(target_tag(tmp_path, files, vocabulary, code) for code in codes.split())

    m2m = [f"__{code}__" for code in M2M["m2m100"]]
    assert tags(NLLB, "ko ko_KR tl fil ps qu") == (
        "kor_Hang kor_Hang tgl_Latn tgl_Latn pbt_Arab quy_Latn"
    )
    assert tags(NLLB, "zh zh-TW zh-HK no nn pt-BR fa fa-AF ku iw crh ks@devanagari") == (
        "zho_Hans zho_Hant zho_Hant nob_Latn nno_Latn por_Latn pes_Arab prs_Arab kmr_Latn "
        "heb_Hebr crh_Latn kas_Deva"
    )
    assert tags(m2m, "nb fil nso cmn zh-TW") == "__no__ __tl__ __ns__ __zh__ __zh__"
    assert tags(m2m, " ".join(M2M["m2m100"])).split() == m2m
    own = [tag for tag in NLLB if tag != "prs_Arab"]  # chiasm's code for Dari is fa-AF
    assert tags(NLLB, " ".join(own)).split() == own
    # NLLB has all languages of M2M-100 but Breton and Frisian. `ns` is M2M-100's own code.
    assert tags(NLLB, " ".join(set(M2M["m2m100"]) - {"br", "fy", "ns"}))
    with pytest.raises(ChiasmError, match="sr-Latn is none"):
        tags(NLLB, "sr-Latn")


@pytest.mark.parametrize(
    ("names", "code", "expected"),
    [
        ("cmn cmn_Hans cmn_Hant yue_Hans zho", "zh-CN", "cmn_Hans"),
        ("cmn cmn_Hans cmn_Hant yue_Hant zho", "zh-TW", "cmn_Hant"),
        ("pob por", "pt-BR", "pob"),
        ("pob por", "pt", "por"),
        ("pob por", "pt-PT", "por"),
        ("por spa", "pt-BR", "por"),
        ("es pt pt_br", "pt_BR", "pt_br"),
        ("es es_MX", "es-MX", "es_MX"),
        ("srp_Cyrl srp_Latn", "sr@latin", "srp_Latn"),
        ("ind zsm_Latn", "ms", "zsm_Latn"),
        ("jpn jpn_Hani", "ja", "jpn"),
    ],
)
def test_a_language_is_found_among_the_tags_of_opus_mt(tmp_path, names, code, expected):
    tags = [f">>{name}<<" for name in names.split()]
    assert target_tag(tmp_path, ["source.spm", "target.spm"], tags, code) == f">>{expected}<<"


def test_a_pair_of_opus_mt_is_accepted_by_any_of_its_names(tmp_path, write):
    write("source.spm", "")
    write("target.spm", "")
    write("tokenizer_config.json", '{"source_lang": "tl", "target_lang": "no"}')
    assert not prompt_for("engine", tmp_path, [], ("fil", "nb-NO")).source_tags
    with pytest.raises(ChiasmError, match="translates tl into no"):
        prompt_for("engine", tmp_path, [], ("fil", "sv"))
