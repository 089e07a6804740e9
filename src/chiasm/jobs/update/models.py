"""A project's models, in the user's cache. They are trained again when people's work changes."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.execution.resources import resources
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit
from chiasm.kernels.cache_folder import cache_folder
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts.base_engine import at_server, server_of
from chiasm.model.parts.memory import distinct
from chiasm.storage.folders import make_folder
from chiasm.storage.output import text_output
from chiasm.text.display import counted
from chiasm.training import pipeline
from chiasm.training.further_text import FurtherText, prepared_corpora, read_corpora
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import PairsOrPaths, ParallelText, text_of_units

#: A model needs some text, even if an engine is to do all the work.
_LEAST_TEXT = [Unit("OK", "OK")]


@dataclass(frozen=True)
class ProjectModels:
    project: Path
    corpora: Sequence[PairsOrPaths] = ()
    base: str | None = None
    encoding: str = "utf-8"
    threads: int | None = None
    base_model: str | None = None

    def folder_of(self, language: str) -> Path:
        project = self.project.resolve()
        name = f"{project.name[:40]}-{_digest([str(project)])[:12]}"
        return cache_folder() / "projects" / name / language

    def model_for(self, languages: LanguagePair, units: list[Unit], texts: Iterable[str]) -> Model:
        """Return the model of these `units`. `texts` are all the translations that people wrote.

        Only `texts` say whether it is out of date. A new release makes some units stale, but
        the model that still has their old sources is the better one.
        """
        assert languages.target is not None
        folder = self.folder_of(languages.target)
        options = TrainOptions(
            source_lang=languages.source,
            target_lang=languages.target,
            base=self.base,
            base_model=self.base_model,
        )
        corpora = read_corpora(self.corpora, self.encoding, options)
        stamp, stamp_file = (
            _stamp(options, texts, corpora),
            folder.with_name(f"{folder.name}.stamp"),
        )
        if stamp_file.is_file() and stamp_file.read_bytes() == stamp.encode():
            try:
                return self._open(folder)
            except ChiasmError:
                pass  # the cache was damaged
        make_folder(folder.parent)
        folder.parent.chmod(0o700)
        stamp_file.unlink(missing_ok=True)
        self._train(folder, options, units, corpora)
        with text_output(stamp_file) as out:
            out.write(stamp)
        return self._open(folder)

    def _open(self, folder: Path) -> Model:
        model = open_model(folder)
        return at_server(model, self.base) if server_of(model) else model

    def _train(
        self, folder: Path, options: TrainOptions, units: list[Unit], corpora: list[ParallelText]
    ) -> None:
        language = options.target_lang
        if not (units or corpora or self.base):
            raise ChiasmError(
                f"There is no translation into {language} to learn from. Give --corpus, such as "
                "/usr/share/locale or a memory, or give --base."
            )
        text = text_of_units(f"the translations into {language}", distinct(units or _LEAST_TEXT))
        corpora = prepared_corpora(corpora, text if units else None, options)
        if corpora and not units:
            text, corpora = _joined(corpora), []
        logging.getLogger("chiasm").info(
            f"Training {language} on {counted(len(text.sources), 'translation')}, into {folder}"
        )
        with resources(self.threads) as allowed:
            pipeline.train(
                text,
                folder,
                options,
                dev=None,
                mono=[],
                links=None,
                further=FurtherText(tuple(corpora)),
                resources=allowed,
                overwrite=True,
            )


def _joined(corpora: Sequence[ParallelText]) -> ParallelText:
    units = [
        Unit(s, t, file=c.name) for c in corpora for s, t in zip(c.sources, c.targets, strict=True)
    ]
    return text_of_units(" and ".join(text.name for text in corpora), distinct(units))


def _stamp(options: TrainOptions, texts: Iterable[str], corpora: list[ParallelText]) -> str:
    def parts() -> Iterator[str]:
        yield from (version("chiasm"), json.dumps(options.record()), *sorted(set(texts)))
        for corpus in corpora:
            yield from (*corpus.sources, *corpus.targets)

    return _digest(parts())


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
