"""CSV, TSV and XLSX."""
