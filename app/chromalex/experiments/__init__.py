"""The experiment of Cibelli et al. (2016), Study 1: its design, colors, trial plans and answers."""

from chromalex.experiments import figures  # noqa: F401 (defining a figure attaches it to its result)
