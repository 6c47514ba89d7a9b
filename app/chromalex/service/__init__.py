"""The service on top of the library: ids, SQLite, jobs and HTTP."""
