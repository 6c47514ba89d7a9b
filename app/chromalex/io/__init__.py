"""Readers for the files that users bring, and the public sources."""
