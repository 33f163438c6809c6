"""What a sentence does: claim, ask, offer or decline."""
