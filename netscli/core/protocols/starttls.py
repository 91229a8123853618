"""The protocols that begin in the clear, and how each is asked to start TLS."""

from collections.abc import Callable
from functools import partial

from netscli.core.protocols import ftp, imap, ldap, mysql, pop3, postgresql, rdp, smtp, xmpp
from netscli.core.protocols.connection import Connection

# Each leaves `connection.tls` unset if the server offers no TLS. None logs in.
DIALOGUES: dict[str, Callable[[Connection], object]] = {
    "smtp": smtp.greet,
    "imap": imap.greet,
    "pop3": pop3.greet,
    "ftp": ftp.greet,
    "ldap": ldap.greet,
    "postgresql": postgresql.start_tls,
    "mysql": mysql.start_tls,
    "xmpp": xmpp.start_tls,
    "xmpp-server": partial(xmpp.start_tls, as_server=True),
    "rdp": rdp.start_tls,
}
# A protocol's usual port comes before its others.
BY_PORT = {
    25: "smtp", 587: "smtp", 2525: "smtp", 143: "imap", 110: "pop3", 21: "ftp", 389: "ldap",
    3268: "ldap", 5432: "postgresql", 3306: "mysql", 5222: "xmpp", 5269: "xmpp-server", 3389: "rdp",
}  # fmt: skip
