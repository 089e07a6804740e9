"""Converting an engine from Transformers' format to CTranslate2's, once, into the user's cache."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from chiasm.engines.files import is_converted
from chiasm.errors import ChiasmError
from chiasm.extras import require_extra
from chiasm.kernels.cache_folder import cache_folder


def _convert(folder: Path, output: Path) -> None:
    require_extra("base", "Converting an engine", "torch", "transformers")
    from ctranslate2.converters import TransformersConverter
    from transformers.utils import logging as their_logging

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
            return model_class.from_pretrained(path, use_safetensors=True, **options)

        def load_tokenizer(self, tokenizer_class: Any, path: str, **options: Any) -> Any:
            """Under Transformers 5, the vocabulary of M2M-100 may lack its language tags."""
            tokenizer = tokenizer_class.from_pretrained(
                path, **options | {"trust_remote_code": False}
            )
            if tags := getattr(tokenizer, "lang_token_to_id", None):
                vocabulary = tokenizer.get_vocab() | tags
                tokenizer.get_vocab = lambda: vocabulary
            return tokenizer

    logging.getLogger("chiasm").info("Converting the engine. That happens only on first use.")
    their_logging.disable_progress_bar()
    their_logging.set_verbosity_error()
    try:
        Converter(str(folder), trust_remote_code=False).convert(str(output), quantization="int8")
    except Exception as error:  # a damaged file may raise anything
        cause = str(error).strip().partition("\n")[0]
        raise ChiasmError(
            f"The engine in {folder} cannot be read: {cause} Check that its files are whole."
        ) from None


def converted(folder: Path, fingerprint: str) -> Path:
    """Return a folder that has the engine in CTranslate2's format."""
    if is_converted(folder):
        return folder
    kept = cache_folder() / "engines" / fingerprint
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            if not kept.exists():
                with TemporaryDirectory(dir=kept.parent) as scratch:
                    _convert(folder, Path(scratch, "engine"))
                    Path(scratch, "engine").rename(kept)
    except OSError as error:
        raise ChiasmError(
            f"{kept.parent}: cannot be written: {error.strerror}. The converted engine is kept "
            "there. Set NUMBA_CACHE_DIR to a folder that can be written."
        ) from None
    return kept
