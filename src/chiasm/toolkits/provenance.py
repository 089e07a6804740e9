"""What an exported configuration keeps in a comment, so that importing it changes no score."""

from dataclasses import dataclass, replace
from pathlib import Path

from chiasm.model.model import Model
from chiasm.search.beam import Beam
from chiasm.text.reading import iter_lines
from chiasm.toolkits.config import Setting

_PREFIX = "# chiasm: "


@dataclass(frozen=True)
class Provenance:
    score_offset: float  # what to add to the other decoder's score
    copy_any_word: bool
    beam: Beam

    def comment(self) -> str:
        beam = self.beam
        values = {
            "score_offset": self.score_offset,
            "copy_any_word": int(self.copy_any_word),
            "rule_limit": beam.rule_limit,
            "x_size": beam.x_size,
            "s_size": beam.s_size,
            "threshold": beam.threshold,
            "guided": int(beam.guided),
        }
        return _PREFIX + " ".join(f"{key}={value}" for key, value in values.items())

    def restore(self, model: Model) -> Model:
        """Return the imported model with what the export recorded.

        The pop limit, and any limit on rules, are those that the configuration now has.
        """
        rule_limit = min(model.beam.rule_limit, self.beam.rule_limit)
        return replace(
            model,
            components=replace(model.components, copy_any_word=self.copy_any_word),
            beam=replace(self.beam, pop_limit=model.beam.pop_limit, rule_limit=rule_limit),
            score_offset=model.score_offset + self.score_offset,
        )


def read_provenance(path: Path) -> Provenance | None:
    for number, line in enumerate(iter_lines(path), 1):
        if line.startswith(_PREFIX):
            return _parse(Setting(path, number, "", line.removeprefix(_PREFIX)))
    return None


def _parse(comment: Setting) -> Provenance:
    values = dict(field.partition("=")[::2] for field in comment.value.split())

    def get(key: str) -> Setting:
        if key not in values:
            raise comment.error(f"the comment has lost its {key}. Remove it, or export again.")
        return comment.part(key, values[key])

    beam = Beam(
        rule_limit=get("rule_limit").limit(),
        x_size=get("x_size").limit(),
        s_size=get("s_size").limit(),
        threshold=min(get("threshold").number(), 1.0),
        guided=bool(get("guided").count()),
    )
    return Provenance(get("score_offset").number(), bool(get("copy_any_word").count()), beam)
