"""The experiment of Cibelli et al. (2016), Study 1: its design, colors, trial plans and answers."""
