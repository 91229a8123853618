"""The service that usually has a port. Service detection overrides this."""

_BOTH = {
    7: "echo", 53: "dns", 88: "kerberos", 111: "rpcbind", 389: "ldap", 2049: "nfs", 3389: "rdp",
    3478: "stun", 5060: "sip", 11211: "memcached",
}  # fmt: skip
TCP_NAMES = _BOTH | {
    21: "ftp", 22: "ssh", 23: "telnet", 25: "smtp", 49: "tacacs", 80: "http", 110: "pop3",
    135: "msrpc", 139: "netbios-ssn", 143: "imap", 179: "bgp", 443: "https", 445: "smb",
    465: "smtps", 515: "printer", 548: "afp", 554: "rtsp", 587: "smtp-submission", 631: "ipp",
    636: "ldaps", 830: "netconf", 853: "dns-over-tls", 873: "rsync", 990: "ftps", 993: "imaps",
    995: "pop3s", 1080: "socks", 1433: "mssql", 1521: "oracle", 1723: "pptp", 1883: "mqtt",
    2375: "docker", 2376: "docker-tls", 3000: "dev-http", 3128: "http-proxy", 3260: "iscsi",
    3306: "mysql", 5000: "upnp", 5061: "sips", 5432: "postgresql", 5672: "amqp", 5900: "vnc",
    5985: "winrm", 5986: "winrm-https", 6379: "redis", 6443: "kubernetes", 8000: "dev-http",
    8008: "http-alt", 8080: "http-alt", 8081: "http-alt", 8443: "https-alt", 8554: "rtsp",
    8883: "mqtts", 8888: "http-alt", 9000: "http-alt", 9100: "jetdirect", 9200: "elasticsearch",
    27017: "mongodb", 62078: "ios-sync",
}  # fmt: skip
# For each name that implies TLS, what is usually inside.
INSIDE_TLS = {
    "https": "http", "https-alt": "http", "docker-tls": "http", "kubernetes": "http",
    "winrm-https": "http", "smtps": "smtp", "imaps": "imap", "pop3s": "pop3", "ftps": "ftp",
    "mqtts": "mqtt", "dns-over-tls": "dns", "ldaps": "ldap", "sips": "sip",
}  # fmt: skip
UDP_NAMES = _BOTH | {
    67: "dhcp", 68: "dhcp-client", 69: "tftp", 123: "ntp", 137: "netbios-ns", 138: "netbios-dgm",
    161: "snmp", 162: "snmp-trap", 443: "quic", 500: "isakmp", 514: "syslog", 1194: "openvpn",
    1812: "radius", 1900: "ssdp", 4500: "ipsec-nat-t", 5353: "mdns", 5355: "llmnr",
    51820: "wireguard",
}  # fmt: skip
# Names that people type for a port: IANA's, nmap's and everyday ones. They also settle which port
# is meant by a name that several have. The system's own list is not read, since each differs.
OTHER_NAMES = {
    "discard": 9, "daytime": 13, "ftp-data": 20, "sftp": 22, "whois": 43, "domain": 53,
    "bootps": 67, "bootpc": 68, "finger": 79, "www": 80, "kerberos-sec": 88, "sunrpc": 111,
    "portmap": 111, "ident": 113, "nntp": 119, "epmap": 135, "netbios": 139, "snmptrap": 162,
    "microsoft-ds": 445, "cifs": 445, "submissions": 465, "ike": 500, "modbus": 502, "lpd": 515,
    "rtsp": 554, "submission": 587, "cups": 631, "ldapssl": 636, "netconf-ssh": 830,
    "domain-s": 853, "dot": 853, "ms-sql-s": 1433, "l2tp": 1701, "radius-acct": 1813, "etcd": 2379,
    "dev-http": 3000, "squid": 3128, "mariadb": 3306, "ms-wbt-server": 3389, "sip-tls": 5061,
    "xmpp": 5222, "xmpp-client": 5222, "xmpp-server": 5269, "postgres": 5432, "amqps": 5671,
    "coap": 5683, "rfb": 5900, "wsman": 5985, "wsmans": 5986, "x11": 6000, "irc": 6667,
    "http-alt": 8080, "secure-mqtt": 8883, "kafka": 9092, "pdl-datastream": 9100, "git": 9418,
    "memcache": 11211, "mongo": 27017, "bacnet": 47808,
}  # fmt: skip
PORTS_BY_NAME = {
    name: port for names in (UDP_NAMES, TCP_NAMES) for port, name in names.items()
} | OTHER_NAMES
