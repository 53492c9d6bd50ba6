"""One module for each API that models are served through. Each turns a request into a decision."""
