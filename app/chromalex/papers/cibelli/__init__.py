"""Cibelli, Xu, Austerweil, Griffiths and Regier (2016), recomputed."""
