"""Products that are named without a version, or under something other than their usual name."""

import re

# What is often stated with a version, and is not the product that is listening.
PLATFORM = re.compile(
    r"linux|unix|windows|win(?:32|64|nt)|darwin|(?:free|net|open)bsd|sunos|solaris|aix|hp-ux"
    r"|openvms|debian|ubuntu|raspbian|fedora|centos|rhel|suse|openwrt|posix|unknown|unspecified"
    r"|upnp|dlnadoc|servlet|jsp|openssl|php|java|python|vxworks|mac",
    re.I,
)

_AS_WRITTEN = (
    "WinSSHD", "WS_FTP",
    "ProFTPD", "vsftpd", "Pure-FTPd", "FileZilla Server", "CrushFTP", "pyftpdlib", "bftpd",
    "Postfix", "Exim", "Sendmail", "OpenSMTPD", "Haraka", "MDaemon", "hMailServer",
    "PowerMTA", "GroupWise", "CommuniGate Pro", "Kerio Connect", "IceWarp", "ZMailer",
    "Dovecot", "Qpopper", "Lotus Domino", "IBM Domino", "HCL Domino",
    "Jetty", "RomPager", "EmWeb", "Appweb", "GlassFish", "WebLogic", "WebSphere", "DSView",
    "Lotus Expeditor", "MiniUPnPd",
)  # fmt: skip
_ALIASES = {
    r"OpenSSH(?:_for_Windows)?": "OpenSSH",
    r"Apache[ -]Coyote": "Apache Tomcat connector (Coyote)",
    r"Apache(?:-AdvancedExtranetServer)?(?=/|\s*$| \()": "Apache httpd",
    r"Microsoft-IIS|Microsoft FTP Service": "Microsoft IIS",
    r"Microsoft E?SMTP MAIL(?=.*Version)": "Microsoft IIS",
    r"Microsoft Exchange(?: Server)? 2000": "Microsoft Exchange 2000 Server",
    r"Microsoft Exchange(?: Server)? 2003": "Microsoft Exchange 2003 Server",
    r"Microsoft Exchange": "Microsoft Exchange Server",
    r"NetCache(?: appliance)?": "NetCache",
    r"HP-Chai(?:Server|SOE)": "HP JetDirect",
    r"OracleAS-Web-Cache(?:-\d+g)?": "Oracle Application Server Web Cache",
    r"Microsoft-WinCE": "Windows CE Web Server",
    r"Lotus-Domino|Domino(?= IMAP| POP)": "Lotus Domino",
    r"Portable SDK for UPnP devices|Intel SDK for UPnP devices": "libupnp",
    r"GoAhead-(?:Webs|http)": "GoAhead",
    r"TornadoServer": "Tornado",
    r"mt-daapd": "Firefly Media Server",
    r"iPlanet-Web-Proxy-Server": "Sun Java System Web Proxy Server",
    r"ProjectRevision": "Treck TCP/IP",
    r"cpsrvd": "cPanel",
    r"GFE": "Google Front End",
    r"mpSSH|HP-iLO-Server": "HP iLO",
    r"ROSSSH|MikroTik": "MikroTik RouterOS",
    r"HUAWEI[_-]VRP": "Huawei VRP",
    r"^Cisco(?=-\d)": "Cisco SSH",
    r"wu(?:ftpd)?(?=-\d)": "WU-FTPD",
    r"Serv-U FTP[- ]Server": "Serv-U FTP Server",
    r"Dropbear": "Dropbear SSH",
    r"WeOnlyDo": "WeOnlyDo SSH Server",
    r"Pragma (?:FortressSSH|SecureShell)": "FortressSSH Server",
    r"(?:WRQ)?ReflectionForSecureIT": "Reflection for Secure IT",
    r"MailEnable": "MailEnable Mail Server",
    r"Merak": "Merak Mail Server",
    r"ArGoSoft Mail Server": "ArGoSoft Mail Server",
    r"Zimbra": "Zimbra Collaboration",
    r"ESMTP SonicWall": "SonicWall Email Security",
    r"Network Management Card AOS": "APC AOS",
    r"EMC-SNAS": "EMC Celerra",
    r"IMail": "IMail Server",
    r"JAMES SMTP Server": "Apache James",
    r"Mercury(?:/32)?(?= v?\d)": "Mercury Mail Transport System",
    r"Cyrus IMAP4?": "Cyrus IMAP",
    r"Cyrus POP3": "Cyrus POP3",
    r"Courier-IMAP": "Courier IMAP",
    r"QPOP": "Qpopper",
}
_NAMES = {re.escape(name): name for name in _AS_WRITTEN} | _ALIASES
_ANY = re.compile(
    rf"(?<![a-z0-9])(?:{'|'.join(f'({pattern})' for pattern in _NAMES)})(?=v?\d|[^a-z]|$)", re.I
)


def find(text: str) -> tuple[str, int] | None:
    """The first known product in the text, and where its name ends."""
    match = _ANY.search(text)
    if not match or not match.lastindex:
        return None
    return list(_NAMES.values())[match.lastindex - 1], match.end()
