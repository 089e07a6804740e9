"""The syntax of `moses.ini`: sections of lines, feature functions, and their weights."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from chiasm.toolkits.config import Setting, filled_lines


@dataclass(frozen=True)
class FeatureLine:
    """A line of `[feature]`."""

    line: Setting
    kind: str
    name: str
    arguments: dict[str, Setting]
    given_weights: list[float] | None

    def argument(self, key: str, default: str | None = None) -> Setting:
        if key in self.arguments:
            return self.arguments[key]
        if default is None:
            raise self.line.error(f"{self.kind} has no {key}=. Add it.")
        return self.line.part(key, default)

    def allow(self, keys: Collection[str]) -> None:
        for key, argument in self.arguments.items():
            if key not in (*keys, "name", "num-features", "tuneable", "verbosity"):
                raise argument.unsupported()

    def weights(self, size: int) -> list[float]:
        if self.given_weights is None or len(self.given_weights) != size:
            raise self.line.error(
                f"{self.name} needs {size} weight(s), and has {len(self.given_weights or ())}. "
                f"Give them under [weight], after `{self.name}= `."
            )
        return self.given_weights


@dataclass(frozen=True)
class MosesIni:
    path: Path
    headings: dict[str, Setting]
    sections: dict[str, list[Setting]]

    @classmethod
    def read(cls, path: Path) -> "MosesIni":
        ini, name = cls(path, {}, {}), None
        for line in filled_lines(path):
            if line.value.startswith("[") and line.value.endswith("]"):
                name = line.value[1:-1]
                ini.headings.setdefault(name, line.part(line.value, ""))
                ini.sections.setdefault(name, [])
            elif name is None:
                raise line.error("this line is in no section. Put it under one, such as [feature].")
            else:
                ini.sections[name].append(line.part(f"[{name}]", line.value))
        return ini

    def lines(self, section: str) -> list[Setting]:
        return self.sections.get(section, [])

    def weights(self) -> dict[str, list[float]]:
        weights: dict[str, list[float]] = {}
        for line in self.lines("weight"):
            name, equals, values = line.value.partition("=")
            if not equals or name.strip() in weights:
                raise line.error("write each feature's weights once, as `Name= 0.1 0.2`.")
            weights[name.strip()] = [line.part(name, value).number() for value in values.split()]
        return weights

    def features(self) -> list[FeatureLine]:
        weights, unnamed = self.weights(), Counter[str]()
        features: dict[str, FeatureLine] = {}
        for line in self.lines("feature"):
            kind, *words = line.value.split()
            pairs = (word.partition("=") for word in words)
            arguments = {key: line.part(key, value) for key, _, value in pairs}
            name = arguments["name"].value if "name" in arguments else f"{kind}{unnamed[kind]}"
            unnamed[kind] += "name" not in arguments
            if name in features:
                raise line.error(f"two features are named {name}. Rename one.")
            features[name] = FeatureLine(line, kind, name, arguments, weights.get(name))
        return list(features.values())
