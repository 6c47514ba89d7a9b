"""The category adjustment model of color memory, and its fitting."""
