"""Glossaries: sheets, any other file of pairs, and TBX."""
