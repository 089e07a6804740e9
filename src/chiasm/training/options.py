"""What a user chooses about training. Importing this does not import Numba."""

from dataclasses import dataclass
from typing import Literal

from chiasm.model.systems import check_applies
from chiasm.runtime.errors import check_choice

System = Literal["hiero", "phrase", "ibm4"]
PresetName = Literal["best", "chiang2005"]
Tokenization = Literal["auto", "none"]


@dataclass(frozen=True)
class TrainOptions:
    system: System = "hiero"
    preset: PresetName = "best"
    tokenize: Tokenization = "auto"
    tune: bool = True
    source_lang: str | None = None
    target_lang: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("system", self.system, System)
        check_choice("preset", self.preset, PresetName)
        check_choice("tokenize", self.tokenize, Tokenization)
        check_applies(self.system, f"--preset {self.preset}")
