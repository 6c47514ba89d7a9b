"""Figures: each is one Vega-Lite definition, written in Python over a result."""

from chromalex.schema import Record


class Drawable(Record):
    """A record that has figures."""
