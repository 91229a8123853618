"""The backend for the OS that we run on."""

import sys

if sys.platform == "linux":
    from netscli.core.system import linux as current
elif sys.platform == "win32":
    from netscli.core.system import windows as current
else:
    from netscli.core.system import macos as current

__all__ = ["current"]
