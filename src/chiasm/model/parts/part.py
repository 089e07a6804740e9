"""The `Part` extension point: something that a model learns and keeps beside its grammar."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from chiasm.execution.steps import TrainingStep
from chiasm.model.model import Model
from chiasm.storage.manifest import Tree

Value = TypeVar("Value")


@dataclass(frozen=True)
class Part(Generic[Value]):
    #: Learns the part, or gives None for a model that has none. Its output is the part's name, and
    #: `training/plan.py` lists the inputs that it may read.
    step: TrainingStep
    to_tree: Callable[[Value], Tree]
    from_tree: Callable[[Tree], Value]
    #: The final model keeps the part that was learned without the held-out pairs, to save time.
    is_learned_once: bool = False
    #: The user asks for it, and it is slow to use. Tuning turns it down if it does not help.
    is_extra: bool = False

    @property
    def name(self) -> str:
        return self.step.output

    def of(self, model: Model) -> Value | None:
        """Return the model's part, if it has one."""
        return model.parts.get(self.name)

    def in_use(self, model: Model) -> Value | None:
        """Return the model's part, unless it has been turned down."""
        return None if self.name in model.turned_down else self.of(model)
