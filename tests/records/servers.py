"""A real NetBox and a real Nautobot, each with PostgreSQL and Redis, on a host of a sealed network.

`python -m tests.records` installs them in the user's cache folder and migrates their databases,
which takes about ten minutes, once. Each test run then restores a dump.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from tests.network import daemons, services

CACHE = platformdirs.user_cache_path("netscli-tests")


class Server:
    """Listens on the host's loopback. Enter the host, or pass `Host()`, to reach it."""

    workers, threads = 1, 8

    def __init_subclass__(cls):
        cls.cache = CACHE / cls.requirement.replace("==", "-")
        cls.programs, cls.dump = cls.cache / "python" / "bin", cls.cache / "migrated.sql"
        cls.url = f"http://127.0.0.1:{cls.port}"

    def __init__(self, host):
        self.host = host
        self.root = host.folder / self.program
        self.root.mkdir()
        daemons.redis(host, self.redis_port)
        services.postgresql(host, self.database_port, owner="netbox", settings=("fsync=off",))
        self.configure()

    def start(self):
        if not self.dump.exists():
            pytest.skip(f"{self.requirement} is not installed: python -m tests.records")
        strictly = ("--quiet", "--single-transaction", "-vON_ERROR_STOP=1")
        self.postgres("psql", *strictly, "-f", self.dump)
        options = ("--bind", f"127.0.0.1:{self.port}", "--timeout", "300")
        options += ("--workers", str(self.workers), "--threads", str(self.threads))
        gunicorn = (self.programs / "gunicorn", self.wsgi, *options, "--no-control-socket")
        self.host.start(*self.environment, *gunicorn, ports=[self.port])

    def postgres(self, program, *arguments):
        where = ("-h", "127.0.0.1", "-p", str(self.database_port), "-U", "netbox", "-d", "postgres")
        return self.host.run(program, *where, *arguments)

    def manage(self, *arguments):
        with self.host.entered():
            tied_to_us = ("setpriv", "--pdeathsig=KILL")
            command = [*tied_to_us, *self.environment, self.programs / self.program, *arguments]
            return subprocess.check_output(command, text=True, timeout=2400)

    def migrate(self):
        self.manage("migrate")
        self.manage("shell", "-c", self.first_user)
        unfinished = Path(f"{self.dump}.part")
        self.postgres("pg_dump", "--no-owner", "--no-privileges", "-f", unfinished)
        unfinished.rename(self.dump)

    @classmethod
    def install(cls):
        if (cls.programs / cls.program).exists():
            return
        cls.cache.mkdir(parents=True, exist_ok=True)
        folder, python = cls.programs.parent, cls.programs / "python"
        if sys.version_info >= (3, 12):
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        elif shutil.which("micromamba"):
            create = ("create", "-qy", "-c", "conda-forge", "-p", folder, "python=3.12", "pip")
            subprocess.run(["micromamba", *create], check=True)
        else:
            sys.exit(f"{cls.requirement} needs Python 3.12. Use one, or install micromamba.")
        subprocess.run([python, "-m", "pip", "install", "-q", "uv"], check=True)
        override = cls.cache / "no-c-build.txt"
        override.write_text("psycopg[binary,pool]==3.3.6\n")
        options = ("-q", "--compile-bytecode", "--python", python, "--override", override)
        uv = (cls.programs / "uv", "pip", "install", *options)
        subprocess.run([*uv, cls.requirement, "gunicorn>=25"], check=True)


class NetBox(Server):
    requirement, program, wsgi = "netbox==4.7.3", "netbox", "netbox.wsgi"
    port, database_port, redis_port = 8080, 5432, 6379
    key, secret = "netsclitests", "a" * 40
    token = f"nbt_{key}.{secret}"
    first_user = f"""
from users.models import Token, User
user = User.objects.create(username="admin", is_superuser=True)
Token(user=user, version=2, key={key!r}, token={secret!r}).save()
"""

    def configure(self):
        self.environment = ("env", f"NETBOX_ROOT={self.root}")
        for name in ("conf", "scripts"):
            (self.root / name).mkdir()
        (self.root / "conf" / "configuration.py").write_text(f"""
ALLOWED_HOSTS = ["*"]
DATABASES = {{"default": {{"NAME": "postgres", "USER": "netbox", "HOST": "127.0.0.1",
    "PORT": {self.database_port}, "CONN_MAX_AGE": 300}}}}
REDIS = {{name: {{"HOST": "127.0.0.1", "DATABASE": number}}
    for number, name in enumerate(("tasks", "caching"))}}
SECRET_KEY = "k" * 60
API_TOKEN_PEPPERS = {{1: "p" * 60}}
ISOLATED_DEPLOYMENT = True
CENSUS_REPORTING_ENABLED = COPILOT_ENABLED = False
RELEASE_CHECK_URL = None
""")

    def start(self):
        super().start()
        self.host.start(*self.environment, self.programs / "netbox", "rqworker")


class Nautobot(Server):
    requirement, program, wsgi = "nautobot==3.2.7", "nautobot-server", "start:application"
    port, database_port, redis_port = 8081, 5433, 6380
    token = "b" * 40
    first_user = f"""
from nautobot.users.models import Token, User
Token(user=User.objects.create(username="admin", is_superuser=True), key={token!r}).save()
"""

    def configure(self):
        settings = {
            "ROOT": self.root,
            "DB_NAME": "postgres",
            "DB_USER": "netbox",
            "DB_HOST": "127.0.0.1",
            "DB_PORT": self.database_port,
            "REDIS_HOST": "127.0.0.1",
            "REDIS_PORT": self.redis_port,
        }
        named = (f"NAUTOBOT_{name}={value}" for name, value in settings.items())
        self.environment = ("env", f"PYTHONPATH={self.root}", *named)
        (self.root / "nautobot_config.py").write_text("""
from nautobot.core.settings import *
ALLOWED_HOSTS = ["*"]
SECRET_KEY = "k" * 60
INSTALLATION_METRICS_ENABLED = False
RELEASE_CHECK_URL = ""
""")
        (self.root / "start.py").write_text(
            "import nautobot\nnautobot.setup()\nfrom nautobot.core.wsgi import application\n"
        )
