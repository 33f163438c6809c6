"""Fitting a `learned` assertion to labelled answers."""
