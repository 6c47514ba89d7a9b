"""Munsell colors, the WCS chips, hue spectra and display colors."""
