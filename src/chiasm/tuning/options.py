"""What a caller may choose about tuning."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from chiasm.errors import ChiasmError

Method: TypeAlias = Literal["mert", "mira"]
Metric: TypeAlias = Literal["bleu", "chrf"]


@dataclass(frozen=True)
class TuneOptions:
    method: Method = "mira"
    #: A round optimises the weights and decodes with them. One more decoding comes first.
    max_rounds: int = 8
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise ChiasmError(f"There is no tuning method {self.method!r}. Use mert or mira.")
