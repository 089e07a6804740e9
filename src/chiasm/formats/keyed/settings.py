"""Settings."""


def holds_settings(file: object) -> bool:
    return False
