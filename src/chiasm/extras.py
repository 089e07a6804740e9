"""What to say when an optional dependency is missing."""


def install_advice(extra: str) -> str:
    """chiasm is not on PyPI, so its extras come from a clone."""
    return f'To install it, run this in a clone of chiasm: pip install ".[{extra}]"'
