"""The program that converts an engine: `python -m chiasm.engines.converter ENGINE OUTPUT`.

PyTorch and CTranslate2 each ship an OpenMP runtime, and two in one process abort it on Windows and
macOS. So this process loads PyTorch, and of CTranslate2 only the converters, which are pure Python.
chiasm runs it on safetensors. Only a user runs it on pickles. If it fails, its last line says why.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any


def _leave_out_the_runtime() -> None:
    """Make CTranslate2's modules importable without its `__init__`, which loads its libraries."""
    if spec := find_spec("ctranslate2"):
        sys.modules[spec.name] = module_from_spec(spec)


def convert(engine: Path | str, output: Path, pickles: bool = False, **settings: Any) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
            """Transformers would fill in missing weights with random ones."""
            model, report = model_class.from_pretrained(
                path, use_safetensors=not pickles, output_loading_info=True, **options
            )
            if missing := report["missing_keys"]:
                raise ValueError(f"It lacks {len(missing)} of its weights, such as {min(missing)}.")
            return model

        def load_tokenizer(self, tokenizer_class: Any, path: str, **options: Any) -> Any:
            """Under Transformers 5, the vocabulary of M2M-100 may lack its language tags."""
            tokenizer = tokenizer_class.from_pretrained(
                path, **options | {"trust_remote_code": False}
            )
            if tags := getattr(tokenizer, "lang_token_to_id", None):
                vocabulary = tokenizer.get_vocab() | tags
                tokenizer.get_vocab = lambda: vocabulary
            return tokenizer

    converter = Converter(str(engine), trust_remote_code=False, **settings)
    converter.convert(str(output), quantization="int8")


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description="Convert an engine to CTranslate2's format.")
    parser.add_argument("engine", help="a folder, or a name on the Hugging Face hub")
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--revision")
    parser.add_argument("--pickles", action="store_true", help="trust its pytorch_model.bin")
    parser.add_argument("--copy_files", nargs="+", metavar="NAME", help="its files to keep")
    try:
        convert(**vars(parser.parse_args(arguments)))
    except Exception as error:  # a damaged file may raise anything
        print(str(error).strip().partition("\n")[0] or repr(error))
        return 1
    return 0


if __name__ == "__main__":
    _leave_out_the_runtime()
    sys.exit(main(sys.argv[1:]))
