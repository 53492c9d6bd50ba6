"""The tools. To add one, put a typed function marked with `@tool` in any module of this folder."""

import pkgutil
from importlib import import_module

from durable_agent.extensions import Tool


def all_tools() -> list[Tool]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(__path__, f"{__name__}."))
    return [value for module in modules for value in vars(module).values() if isinstance(value, Tool)]
