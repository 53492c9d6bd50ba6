"""What an agent needs to add routes, records, workflows and commands of its own. See `extensions.pyi`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
