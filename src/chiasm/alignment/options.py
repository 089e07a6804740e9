"""What a caller can choose about word alignment. Importing this does not import Numba."""

from dataclasses import dataclass
from typing import Literal

from typing_extensions import Self

from chiasm.errors import ChiasmError, check_choice

ModelName = Literal["best", "ibm1", "ibm2", "diagonal", "hmm", "ibm3", "ibm4", "joint"]
JointTraining = Literal["em", "constrained", "gibbs"]
Symmetrization = Literal[
    "grow-diag-final-and",
    "grow-diag-final",
    "grow-diag",
    "intersect",
    "union",
    "forward",
    "reverse",
]

#: A pair with more words than this on either side is left without links.
MAX_LENGTH = 1000


@dataclass(frozen=True)
class JointOptions:
    """The settings of the joint phrase model. `stop` is its p$, and `distortion` its b."""

    training: JointTraining = "constrained"
    stop: float = 0.1
    distortion: float = 0.85

    def __post_init__(self) -> None:
        check_choice("--joint-training", self.training, JointTraining)
        if not 0 < self.stop < 1:
            raise ChiasmError(f"--joint-stop is {self.stop}. Choose a number above 0 and below 1.")
        if not 0 < self.distortion <= 1:
            raise ChiasmError(
                f"--joint-distortion is {self.distortion}. Choose a number above 0 and at most 1."
            )

    @classmethod
    def chosen(
        cls, training: JointTraining | None, stop: float | None, distortion: float | None
    ) -> Self:
        """Build the options from a caller's choices, in which `None` stands for the default."""
        return cls(
            cls.training if training is None else training,
            cls.stop if stop is None else stop,
            cls.distortion if distortion is None else distortion,
        )

    @property
    def uses_links(self) -> bool:
        return self.training != "em"


def given_joint_options(training: object, stop: object, distortion: object) -> list[str]:
    """Return the flags of the joint model's options that are not `None`."""
    values = {"--joint-training": training, "--joint-stop": stop, "--joint-distortion": distortion}
    return [name for name, value in values.items() if value is not None]


@dataclass(frozen=True)
class AlignOptions:
    """The settings of word alignment.

    Only the joint model's sampler draws random numbers. Elsewhere `seed` changes nothing.
    """

    model: ModelName = "best"
    symmetrize: Symmetrization = "grow-diag-final-and"
    seed: int = 0
    joint: JointOptions = JointOptions()
