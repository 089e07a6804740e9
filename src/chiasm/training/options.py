"""What a user chooses about training. Importing this does not import Numba."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from chiasm.alignment.options import JointOptions, JointTraining, given_joint_options
from chiasm.engines.chat.address import checked_url, is_url
from chiasm.errors import ChiasmError, check_choice
from chiasm.tuning.options import Metric

if TYPE_CHECKING:
    from chiasm.model.settings import Settings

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
    base_model: str | None = None  # of those that the server at `base` has
    #: Where they differ from the preset's, as `read_settings` returns them.
    settings: dict[str, Any] = field(default_factory=dict)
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
        if self.base is not None and is_url(self.base):
            checked_url(self.base)
        elif self.base_model is not None:
            raise ChiasmError("--base-model chooses among a server's models. Give --base URL too.")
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

    @property
    def all_settings(self) -> "Settings":
        from chiasm.model.systems import preset_of, settings_for

        settings = settings_for(self.system, self.preset, self.tokenize)
        # It finds words that are partly right, for which no other metric gives credit.
        if self.metric == "chrf" and settings.word_guesses:
            wide = preset_of(self.system, self.preset).settings.pop_limit  # for its long lists
            settings = replace(settings, letter_backoff=True, pop_limit=wide)
        return replace(settings, **self.settings)

    def with_settings(
        self, given: Mapping[str, Any], kept: Mapping[str, Any], has_links: bool
    ) -> "TrainOptions":
        """Add the user's settings, which must apply, and those of an earlier model that do."""
        from chiasm.model.settings import SETTINGS, Situation, check_applies, read_settings

        given, situation = read_settings(given), Situation(self.system, self.tokenize, has_links)
        usable = {
            n: v for n, v in kept.items() if n in SETTINGS and not SETTINGS[n].obstacle(situation)
        }
        options = replace(self, settings=read_settings(usable | given))
        for name in given:
            check_applies(name, options.all_settings, situation)
        return options

    def record(self) -> dict[str, object]:
        """Return the options that apply to the system, with their defaults filled in."""
        from chiasm.model.systems import SYSTEMS
        from chiasm.model.systems.system import Capability

        joint = {f"joint_{name}": value for name, value in asdict(self.joint).items()}
        shared = {name: value for name, value in asdict(self).items() if name not in joint}
        if self.base_model is None:
            del shared["base_model"]
        return shared | joint if SYSTEMS[self.system].can(Capability.JOINT_OPTIONS) else shared
