"""An analysis repeated over a grid of assumptions."""
