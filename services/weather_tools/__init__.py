"""The tools app: the tools, and the weather sources behind them. It holds no user data."""
