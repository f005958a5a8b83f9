"""Rows of a table: numbers, dates and categories."""
