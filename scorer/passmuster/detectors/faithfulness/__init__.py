"""How well the evidence supports an answer."""
