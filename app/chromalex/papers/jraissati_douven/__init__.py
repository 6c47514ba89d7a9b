"""Jraissati and Douven (2017), recomputed."""
