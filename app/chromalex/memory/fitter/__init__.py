"""The one fitter of every memory model: likelihoods, their maxima, held-out scores and intervals."""
