"""Tool calls that wait, for an approval or for a result. Each has a record and a workflow of its own."""
