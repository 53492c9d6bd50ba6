"""Getting replies from outside services, and not asking twice."""
