"""How a policy's revisions take over from each other."""
