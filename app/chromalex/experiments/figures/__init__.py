"""The figures of this topic's results."""

from chromalex.experiments.figures import answers, design, prediction  # noqa: F401 (defining attaches them)
