"""One call to a model, from its request to its verdict. Only the drivers wait for anything."""
