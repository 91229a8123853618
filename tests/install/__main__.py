import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.install import FOLDER_VARIABLE, ROOT
from tests.install.prepare import prepare

with tempfile.TemporaryDirectory(prefix="netscli-routes-") as folder:
    prepare(Path(folder))
    checks = sorted(ROOT.glob("tests/install/check_*.py"))
    command = [sys.executable, "-m", "pytest", "--no-skips", *checks, *sys.argv[1:]]
    sys.exit(subprocess.call(command, cwd=ROOT, env=os.environ | {FOLDER_VARIABLE: folder}))
