"""The custom resources: their definitions, and a live copy of them."""
