"""Runs Dapr apps on one machine, with no Docker and no Dapr CLI.

`__init__.pyi` lists the public names. `run_file.py` shows how they fit together.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
