"""The types that cross a process boundary. No behaviour lives here."""
