"""Chromalex: a workbench for research on color memory and color naming."""
