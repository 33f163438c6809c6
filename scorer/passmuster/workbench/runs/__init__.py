"""Scoring many rows, and the files of results that this leaves."""
