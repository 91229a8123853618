"""RDP's connection request (MS-RDPBCGR 2.2.1.1), after which TLS starts. There is no login."""

from netscli.core.protocols.connection import Connection

# It offers TLS and network level authentication, which also runs inside TLS.
CONNECTION_REQUEST = bytes.fromhex("03000013 0ee00000000000 0100080003000000")
NEGOTIATION_RESPONSE, STANDARD_SECURITY = b"\x02", bytes(4)


def start_tls(connection: Connection) -> None:
    """If the server has TLS. Its answer to the request may be in the buffer already."""
    if not connection.buffer:
        connection.ask(CONNECTION_REQUEST)
    connection.expect(rb"\x03\0\0[\x0b\x13].\xd0", 6)
    confirm = connection.read(connection.buffer[3])
    if confirm[11:12] == NEGOTIATION_RESPONSE and confirm[15:19] != STANDARD_SECURITY:
        connection.start_tls()
