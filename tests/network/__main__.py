"""`python -m tests.network COMMAND` runs a command on the test network's scanner."""

import subprocess
import sys
from contextlib import closing

from tests.network import seal
from tests.network.lab import Lab

seal.enter()
with closing(Lab()):
    sys.exit(subprocess.call(sys.argv[1:]))
