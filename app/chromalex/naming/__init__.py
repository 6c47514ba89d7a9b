"""Naming systems: mode maps and communicative efficiency."""
