"""Upper bounds on W, and proofs that a partition is optimal. docs/methods/proofs.md has the derivation."""
