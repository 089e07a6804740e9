"""What to say when an optional dependency is missing."""

from importlib.util import find_spec

from chiasm.errors import ChiasmError


def install_advice(extra: str) -> str:
    """chiasm is not on PyPI, so its extras come from a clone."""
    return f'To install it, run this in a clone of chiasm: pip install ".[{extra}]"'


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Refuse to go on without these modules. They are not imported."""
    for module in modules:
        if find_spec(module) is None:
            raise ChiasmError(f"{purpose} needs the package {module}. {install_advice(extra)}")
