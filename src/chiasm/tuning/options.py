"""What a caller may choose about tuning."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from chiasm.errors import ChiasmError, check_choice

Method: TypeAlias = Literal["mert", "mira"]
Metric: TypeAlias = Literal["bleu", "chrf"]


@dataclass(frozen=True)
class TuneOptions:
    method: Method = "mira"
    metric: Metric = "bleu"
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise ChiasmError(f"There is no tuning method {self.method!r}. Use mert or mira.")
        check_choice("metric", self.metric, Metric)

    @property
    def max_rounds(self) -> int:
        """MIRA's later rounds would only choose among weights that are equally good."""
        return 5 if self.method == "mira" else 8
