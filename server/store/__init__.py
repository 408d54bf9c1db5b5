"""The workspace database: one module for each kind of record."""
