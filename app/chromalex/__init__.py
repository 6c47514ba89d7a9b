"""Chromalex: a workbench for research on color memory and color naming."""

import lazy_loader

# Names load on first use, so that the command line and the certificate checker need not load every analysis.
# They are listed once, in __init__.pyi, which editors and type checkers read too.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
