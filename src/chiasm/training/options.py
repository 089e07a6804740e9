"""What a user chooses about training. Importing this does not import Numba."""

from dataclasses import asdict, dataclass
from typing import Literal

from chiasm.alignment.options import JointOptions, JointTraining, given_joint_options
from chiasm.errors import ChiasmError, check_choice
from chiasm.tuning.options import Metric

SystemName = Literal["hiero", "phrase", "ibm4", "joint"]
PresetName = Literal["best", "chiang2005"]
Tokenization = Literal["auto", "none", "char"]


@dataclass(frozen=True)
class TrainOptions:
    system: SystemName = "hiero"
    preset: PresetName = "best"
    tokenize: Tokenization = "auto"
    tune: bool = True
    metric: Metric | None = None  # None tunes a memory for edits, and other text for BLEU
    source_lang: str | None = None
    target_lang: str | None = None
    seed: int = 0
    neural: bool = False
    base: str | None = None
    # None stands for the default. Only the system `joint` takes anything else.
    joint_training: JointTraining | None = None
    joint_stop: float | None = None
    joint_distortion: float | None = None

    def __post_init__(self) -> None:
        from chiasm.model.systems import preset_of, require
        from chiasm.model.systems.system import Capability

        check_choice("system", self.system, SystemName)
        check_choice("preset", self.preset, PresetName)
        check_choice("tokenize", self.tokenize, Tokenization)
        check_choice("metric", self.metric or "bleu", Metric)
        preset_of(self.system, self.preset)
        joint = self.joint_training, self.joint_stop, self.joint_distortion
        for option in given_joint_options(*joint):
            require(self.system, Capability.JOINT_OPTIONS, option)
        JointOptions.chosen(*joint)  # checks the values
        if self.base is not None:
            require(self.system, Capability.SENTENCE_RULES, "--base")
            if self.tokenize != "auto":
                raise ChiasmError(
                    "An engine reads and writes raw text, so --base needs --tokenize auto."
                )
        if self.neural:
            from chiasm.model.parts.neural import require_libraries

            require(self.system, Capability.BEAM_SEARCH, "--neural")
            require_libraries("--neural")

    @property
    def joint(self) -> JointOptions:
        return JointOptions.chosen(self.joint_training, self.joint_stop, self.joint_distortion)

    def record(self) -> dict[str, object]:
        """Return the options that apply to the system, with their defaults filled in."""
        from chiasm.model.systems import SYSTEMS
        from chiasm.model.systems.system import Capability

        joint = {f"joint_{name}": value for name, value in asdict(self.joint).items()}
        shared = {name: value for name, value in asdict(self).items() if name not in joint}
        return shared | joint if SYSTEMS[self.system].can(Capability.JOINT_OPTIONS) else shared
