"""Proofs that a partition has the highest W."""
