"""Each topic's analyses as kinds of request, and how their ids become data."""
