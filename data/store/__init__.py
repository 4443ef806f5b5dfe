"""Everything that is kept in SQLite. No SQL lives outside this package."""
