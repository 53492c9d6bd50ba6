"""The ways in: HTTP, MCP and pub/sub. Each turns its input into a question for the QuestionService."""
