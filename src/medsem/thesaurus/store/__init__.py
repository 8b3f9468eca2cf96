"""The store of imported thesauri: one SQLite file."""
