"""Tools from the MCP servers that the settings name."""
