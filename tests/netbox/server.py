"""A real NetBox with its worker, PostgreSQL and Redis, on a host of a sealed network.

`python -m tests.netbox.server` installs it in the user's cache folder and migrates a database,
which takes about ten minutes, once. Each test run then restores a dump of that.
"""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import platformdirs
import pytest

from tests.network import daemons, seal, services
from tests.network.hosts import Host

VERSION = "4.7.3"
CACHE = platformdirs.user_cache_path("netscli-tests") / f"netbox-{VERSION}"
PROGRAMS, DUMP = CACHE / "python" / "bin", CACHE / "migrated.sql"
PORT, DATABASE_PORT = 8080, 5432
TOKEN_KEY, TOKEN_SECRET = "netsclitests", "a" * 40
TOKEN = f"nbt_{TOKEN_KEY}.{TOKEN_SECRET}"

CONFIGURATION = f"""
ALLOWED_HOSTS = ["*"]
DATABASES = {{"default": {{"NAME": "postgres", "USER": "netbox", "HOST": "127.0.0.1",
    "PORT": {DATABASE_PORT}, "CONN_MAX_AGE": 300}}}}
REDIS = {{name: {{"HOST": "127.0.0.1", "DATABASE": number}}
    for number, name in enumerate(("tasks", "caching"))}}
SECRET_KEY = "k" * 60
API_TOKEN_PEPPERS = {{1: "p" * 60}}
ISOLATED_DEPLOYMENT = True
CENSUS_REPORTING_ENABLED = COPILOT_ENABLED = False
RELEASE_CHECK_URL = None
"""
FIRST_USER = f"""
from users.models import Token, User
user = User.objects.create(username="admin", is_superuser=True)
Token(user=user, version=2, key={TOKEN_KEY!r}, token={TOKEN_SECRET!r}).save()
"""


class NetBox:
    """Listens on the host's loopback. Enter the host, or pass `Host()`, to reach it."""

    url = f"http://127.0.0.1:{PORT}"

    def __init__(self, host):
        self.host = host
        self.root = host.folder / "netbox"
        for name in ("conf", "scripts"):
            (self.root / name).mkdir(parents=True)
        (self.root / "conf" / "configuration.py").write_text(CONFIGURATION)
        self._environment = ("env", f"NETBOX_ROOT={self.root}")
        daemons.redis(host)
        services.postgresql(host, DATABASE_PORT, owner="netbox", settings=("fsync=off",))

    def start(self):
        if not DUMP.exists():
            pytest.skip("NetBox is not installed: python -m tests.netbox.server")
        self.postgres("psql", "--quiet", "--single-transaction", "-vON_ERROR_STOP=1", "-f", DUMP)
        self.host.start(*self._environment, PROGRAMS / "netbox", "rqworker")
        options = ("--bind", f"127.0.0.1:{PORT}", "--threads", "8", "--timeout", "300")
        gunicorn = (PROGRAMS / "gunicorn", "netbox.wsgi", *options, "--no-control-socket")
        self.host.start(*self._environment, *gunicorn, ports=[PORT])

    def postgres(self, program, *arguments):
        where = ("-h", "127.0.0.1", "-p", str(DATABASE_PORT), "-U", "netbox", "-d", "postgres")
        return self.host.run(program, *where, *arguments)

    def manage(self, *arguments):
        with self.host.entered():
            tied_to_us = ("setpriv", "--pdeathsig=KILL")
            command = [*tied_to_us, *self._environment, PROGRAMS / "netbox", *arguments]
            return subprocess.check_output(command, text=True, timeout=1500)


def install():
    if (PROGRAMS / "netbox").exists():
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    if sys.version_info >= (3, 12):
        subprocess.run([sys.executable, "-m", "venv", PROGRAMS.parent], check=True)
    elif shutil.which("micromamba"):
        create = ("create", "-qy", "-c", "conda-forge", "-p", PROGRAMS.parent, "python=3.12", "pip")
        subprocess.run(["micromamba", *create], check=True)
    else:
        sys.exit("NetBox needs Python 3.12. Run this with one, or install micromamba.")
    python = PROGRAMS / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", "uv"], check=True)
    override = CACHE / "no-c-build.txt"
    override.write_text("psycopg[binary,pool]==3.3.6\n")
    options = ("-q", "--compile-bytecode", "--python", python, "--override", override)
    subprocess.run([PROGRAMS / "uv", "pip", "install", *options, f"netbox=={VERSION}"], check=True)


def migrate():
    seal.enter()
    with closing(Host()) as host:
        netbox = NetBox(host)
        netbox.manage("migrate")
        netbox.manage("shell", "-c", FIRST_USER)
        unfinished = Path(f"{DUMP}.part")
        netbox.postgres("pg_dump", "--no-owner", "--no-privileges", "-f", unfinished)
        unfinished.rename(DUMP)


if __name__ == "__main__" and not DUMP.exists():
    install()
    migrate()
