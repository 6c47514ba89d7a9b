"""Memory predicted from naming, and the studies that test the prediction."""
