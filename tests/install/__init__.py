"""`python -m tests.install` builds every route, installs it outside the checkout, and tests it.

Installing needs the package registries, and pytest seals itself off from them. So prepare.py runs
first, and pytest runs the check_*.py files only when they are named.
"""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
FOLDER_VARIABLE = "INSTALLED_ROUTES"


def installed(pattern):
    """The one file or folder that prepare.py made under this name."""
    (path,) = Path(os.environ[FOLDER_VARIABLE]).glob(pattern)
    return path
