"""The shared types, the SQLite store, table import and export, and the bundled sample."""
