"""Rules about what an agent does: each is run once for each tool call."""
