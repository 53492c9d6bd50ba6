"""Official warnings: one module for each feed, and `checking` to ask the right one."""
