"""The SQLite index: storing, filling and searching it."""
