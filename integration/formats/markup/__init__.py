"""TMX and XLIFF."""
