"""Trying a change to a policy on its marked cases, and handing it over as a patch."""
