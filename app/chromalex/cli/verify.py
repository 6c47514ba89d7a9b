"""`chromalex verify`."""


def verify() -> None:
    raise NotImplementedError
