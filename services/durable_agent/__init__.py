"""An engine for durable agents on Dapr. It knows nothing of any agent's subject.

`__init__.pyi` lists the public names. To see how it works, read `loop/workflow.py` and then `loop/turn.py`.
"""

import lazy_loader

# Each name is imported on first use, so that a client or a tools app does not load the workflow SDK.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
