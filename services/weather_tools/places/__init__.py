"""From a name, as someone typed it, to one spot on the globe."""
