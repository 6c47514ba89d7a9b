"""One model across conditions and subjects, by maximum likelihood or with a hierarchical posterior."""
