"""Turning a case into a test that is fit for Git: small, and with nobody's data in it."""
