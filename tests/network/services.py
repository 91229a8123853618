"""Real mail, file, database and desktop servers, each on whatever port a test chooses."""

import socket
from pathlib import Path

from tests.network import daemons
from tests.network.hosts import require, wait_until

# For daemons that refuse to run as root: they are told that they are someone else.
_AS_A_USER = ("unshare", "--user", "--map-user=1000", "--map-group=1000")


def vsftpd(host, port, *settings):
    lines = ["listen=YES", f"listen_port={port}", "run_as_launching_user=YES", *settings]
    lines += ["anonymous_enable=YES", "seccomp_sandbox=NO", "isolate=NO", "isolate_network=NO"]
    lines += ["secure_chroot_dir=/usr/share", "ftp_username=nobody"]
    host.start("vsftpd", host.write("vsftpd.conf", "\n".join(lines) + "\n"), ports=[port])


def opensmtpd(host, port, pem=None):
    pki, tls = (f'pki own cert "{pem}"\npki own key "{pem}"\n', "tls pki own") if pem else ("", "")
    configuration = host.write(
        "smtpd.conf",
        f"{pki}listen on 0.0.0.0 port {port} {tls} hostname mail.office.test\n"
        "match from any for any reject\n",
    )
    accounts = ("root", "opensmtpd", "opensmtpq")
    passwd = host.write("passwd", "".join(f"{name}:x:0:0::/:/bin/false\n" for name in accounts))
    groups = host.write("group", "".join(f"{name}:x:0:\n" for name in accounts))
    script = (
        f"mount --bind {passwd} /etc/passwd && mount --bind {groups} /etc/group && "
        "mount -t tmpfs -o mode=711 tmpfs /var/spool && hostname mail.office.test && "
        f"exec smtpd -d -f {configuration}"
    )
    host.start("unshare", "--mount", "--uts", "sh", "-c", script, ports=[port])


def dovecot(host, *, imap, imaps, pop3, pop3s):
    require("dovecot", "/usr/lib*/dovecot/imap", "/usr/lib*/dovecot/pop3")
    pem = daemons.certificate(host, "mail.office.test")
    listeners = {"imap": (imap, imaps), "pop3": (pop3, pop3s)}
    lines = [
        f"service {name}-login {{\nchroot =\nservice_count = 0\nprocess_min_avail = 1\n"
        f"inet_listener {name} {{\nport = {plain}\n}}\n"
        f"inet_listener {name}s {{\nport = {secure}\n}}\n}}"
        for name, (plain, secure) in listeners.items()
    ]
    lines += [
        f"protocols = imap pop3\nlisten = *\nssl_cert = <{pem}\nssl_key = <{pem}",
        f"base_dir = {host.folder}/dovecot\nstate_dir = {host.folder}/dovecot-state",
        "log_path = /dev/stderr\nservice anvil {\nchroot =\n}",
        "default_login_user = guest\ndefault_internal_user = guest\ndefault_internal_group = guest",
        "passdb {\ndriver = passwd-file\nargs = /dev/null\n}\nuserdb {\ndriver = static\n}",
    ]
    configuration = host.write("dovecot.conf", "\n".join(lines) + "\n")
    command = (*_as_guest(host), "dovecot", "-F", "-c", configuration)
    host.start(*command, ports=[imap, imaps, pop3, pop3s])
    # It starts its helpers for the first client, whom a busy machine then greets late.
    for port in (imap, pop3):
        with host.entered(), socket.create_connection(("127.0.0.1", port), 30) as client:
            assert any(b"Dovecot" in line for line in client.makefile("rb"))


def mariadb(host, port, *more):
    (data := host.folder / "mariadb").mkdir()
    options = ("--no-defaults", "--user=root", "--skip-grant-tables", "--skip-name-resolve")
    options += ("--skip-innodb", "--default-storage-engine=MyISAM", f"--socket={data}/socket")
    host.start("mariadbd", *options, *more, f"--datadir={data}", f"--port={port}", ports=[port])


def postgresql(host, port, owner="owner", settings=("shared_buffers=1MB",)):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path())
    require(str(programs / "postgres"))
    data = host.folder / f"postgresql-{port}"
    layout = ("--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", owner)
    host.run(*_as_guest(host), programs / "initdb", *layout, "-D", data)
    options = (
        "-D",
        data,
        "-h",
        "*",
        "-p",
        str(port),
        "-k",
        "",
        *(f"--{each}" for each in settings),
    )
    log = host.start(*_as_guest(host), programs / "postgres", *options, ports=[port])
    # It listens before it is ready, and meanwhile turns clients away.
    wait_until(lambda: "ready" in (data / "postmaster.pid").read_text().split(), "PostgreSQL")
    return log


def slapd(host, port, pem):
    settings = host.write("slapd.conf", f"TLSCertificateFile {pem}\nTLSCertificateKeyFile {pem}\n")
    host.start("slapd", "-d0", "-f", settings, "-h", f"ldap://:{port}/", ports=[port])


def prosody(host, port, domain, pem):
    configuration = host.write(
        "prosody.cfg.lua",
        f'run_as_root = true\ndata_path = "{host.folder}"\nlog = "*console"\n'
        f'c2s_ports = {{ {port} }}\nmodules_enabled = {{ "tls", "saslauth" }}\n'
        f'modules_disabled = {{ "s2s" }}\ncertificates = "{host.folder}"\n'
        f'VirtualHost "{domain}"\nssl = {{ certificate = "{pem}", key = "{pem}" }}\n',
    )
    host.start("prosody", "-F", "--config", configuration, ports=[port])


def memcached(host, port):
    host.start(*_AS_A_USER, "memcached", "-p", str(port), ports=[port])


def mosquitto(host, port, tls_port):
    pem = daemons.certificate(host, "broker.office.test")
    configuration = host.write(
        "mosquitto.conf",
        f"user root\nallow_anonymous true\nlistener {port}\n"
        f"listener {tls_port}\ncertfile {pem}\nkeyfile {pem}\n",
    )
    return host.start("mosquitto", "-c", configuration, ports=[port, tls_port])


def smbd(host, port):
    options = (*daemons._samba_options(host, "FILES"), "--option=disable spoolss=yes")
    host.start("smbd", *options, "-p", str(port), ports=[port])


def xrdp(host, port, days_left=30):
    pem = daemons.certificate(host, "desk.office.test", days_left=days_left)
    configuration = host.write(
        "xrdp.ini",
        f"[Globals]\nport=tcp://:{port}\nfork=true\nsecurity_layer=negotiate\n"
        f"certificate={pem}\nkey_file={pem}\n"
        f"[Logging]\nLogFile={host.folder}/xrdp-own.log\nEnableSyslog=false\n",
    )
    host.start("xrdp", "--nodaemon", "--config", configuration, ports=[port])


def vnc(host, port):
    # X keeps its lock and socket under /tmp.
    script = f"mount -t tmpfs tmpfs /tmp && exec Xtigervnc :7 -geometry 64x64 -rfbport {port}"
    host.start("unshare", "--mount", "sh", "-c", script, ports=[port])


def rtsp(host, port):
    host.start("rtsp-server-perl", "--clientport", str(port), ports=[port])


def dnsmasq(host, port):
    options = ("--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts")
    host.start("dnsmasq", *options, f"--port={port}", ports=[port])


def _as_guest(host):
    """Like _AS_A_USER, for daemons that also look their account up."""
    passwd = host.write("guest.passwd", "root:x:0:0::/:/bin/false\nguest:x:1000:1000::/:/bin/sh\n")
    groups = host.write("guest.group", "root:x:0:\nguest:x:1000:\n")
    script = f'mount --bind {passwd} /etc/passwd && mount --bind {groups} /etc/group && exec "$@"'
    return "unshare", "--mount", "sh", "-c", script, "sh", *_AS_A_USER
