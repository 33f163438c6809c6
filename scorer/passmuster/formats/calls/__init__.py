"""Finding the tool calls in a body or a stream, and taking some of them out. A module for each format."""
