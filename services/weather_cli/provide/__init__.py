"""Getting the programs that the stack needs, once, into the user's cache folder."""
