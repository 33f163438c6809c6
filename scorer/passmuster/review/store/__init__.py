"""Cases, their marks and their counts, in SQLite or PostgreSQL."""
