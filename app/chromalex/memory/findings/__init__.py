"""The researcher's three questions about bias, answered from held-out subjects."""
