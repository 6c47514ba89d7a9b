"""What users can ask for: each analysis is a request model, a result model and a pure function."""
