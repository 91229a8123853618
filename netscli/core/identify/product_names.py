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
    "WinSSHD", "WS_FTP", "FreSSH",
    "ProFTPD", "vsftpd", "Pure-FTPd", "FileZilla Server", "CrushFTP", "pyftpdlib", "bftpd",
    "Postfix", "Exim", "Sendmail", "OpenSMTPD", "Haraka", "MDaemon", "hMailServer",
    "PowerMTA", "GroupWise", "CommuniGate Pro", "Kerio Connect", "IceWarp", "ZMailer",
    "Dovecot", "Qpopper", "Lotus Domino", "IBM Domino", "HCL Domino",
    "Jetty", "RomPager", "EmWeb", "Appweb", "GlassFish", "WebLogic", "WebSphere", "DSView",
    "Lotus Expeditor", "MiniUPnPd", "tnftpd", "lukemftpd", "NetBSD-ftpd", "Linux-ftpd",
    "QVT/Net", "VShell",
    "MOVEit DMZ", "MOVEit Transfer", "NTMail", "Oracle XML DB", "Post.Office",
    "Mongrel", "Microsoft-PWS",
)  # fmt: skip
# Where two patterns match at one place, the earlier wins.
_SSH_SERVERS = {
    r"OpenSSH(?:_for_Windows)?": "OpenSSH",
    r"Dropbear": "Dropbear SSH",
    r"mpSSH": "HP iLO",
    r"ROSSSH|MikroTik": "MikroTik RouterOS",
    r"HUAWEI[_-]VRP": "Huawei VRP",
    r"^Cisco(?=-\d)": "Cisco SSH",
    r"WeOnlyDo": "WeOnlyDo SSH Server",
    r"Pragma (?:FortressSSH|SecureShell)": "FortressSSH Server",
    r"(?:WRQ)?ReflectionForSecureIT": "Reflection for Secure IT",
    r"SSHD-CORE|APACHE-SSHD": "Apache MINA SSHD",
}
_FTP_SERVERS = {
    r"Microsoft FTP Service": "Microsoft IIS",
    r"wu(?:ftpd)?(?=-\d)": "WU-FTPD",
    r"Serv-U(?: FTP[- ]Server|(?=/))": "Serv-U FTP Server",
    r"Network Management Card AOS": "APC AOS",
    r"EMC-SNAS": "EMC Celerra",
    r"(?<=FTP server \()GNU inetutils": "GNU inetutils ftpd",
    r"vftpd": "Vermillion FTP Daemon",
    r"Twisted(?= \S+ FTP Server)": "Twisted ftpd",
    r"Medusa(?= Async)": "Medusa",
    r"WAR-FTPD": "War FTP Daemon",
    r"IBM FTP CS": "IBM z/OS FTP Server",
    r"xlightftpd": "Xlight FTP Server",
    r"JD FTP Server": "HP JetDirect",
}
_MAIL_SERVERS = {
    r"Microsoft E?SMTP MAIL(?=.*Version)": "Microsoft IIS",
    r"Microsoft Exchange(?: Server)? 2000": "Microsoft Exchange 2000 Server",
    r"Microsoft Exchange(?: Server)? 2003": "Microsoft Exchange 2003 Server",
    r"Microsoft Exchange": "Microsoft Exchange Server",
    r"(?:Domino|Lotus Notes)(?= IMAP| POP)": "Lotus Domino",
    r"MailEnable": "MailEnable Mail Server",
    r"Merak": "Merak Mail Server",
    r"ArGoSoft Mail Server": "ArGoSoft Mail Server",
    r"Zimbra": "Zimbra Collaboration",
    r"ESMTP SonicWall": "SonicWall Email Security",
    r"IMail": "IMail Server",
    r"JAMES (?:SMTP|POP3) Server": "Apache James",
    r"Mercury(?:/32)?(?= v?\d)": "Mercury Mail Transport System",
    r"Cyrus IMAP4?": "Cyrus IMAP",
    r"Cyrus POP3": "Cyrus POP",
    r"Courier-IMAP": "Courier IMAP",
    r"QPOP": "Qpopper",
    r"ecelerity": "Ecelerity Mail Server",
    r"WindowsNT SMTP Server": "NTMail",
    r"NAVIEG|NAVGW": "Norton AntiVirus for Gateways",
    r"Sun Internet Mail Server": "Sun Internet Mail Server",
    r"IBM VM SMTP": "IBM VM",
    r"MERCUR(?= (?:SMTP|POP3|IMAP4)-Server)": "MERCUR",
}
_WEB_SERVERS = {
    r"Apache[ -]Coyote": "Apache Tomcat connector (Coyote)",
    r"Apache(?:-AdvancedExtranetServer)?(?=/|\s*$| \(| \d| mod_)": "Apache httpd",
    r"Apache-based Web Server": "Apache httpd",
    r"^ATS(?=/)|ApacheTrafficServer": "Apache Traffic Server",
    r"Microsoft-IIS": "Microsoft IIS",
    r"Microsoft-WinCE": "Windows CE Web Server",
    r"^Cougar(?=/)": "Windows Media Services",
    r"^DSS(?=/\S+ \(Build)": "Darwin Streaming Server",
    r"NetCache(?: appliance)?": "NetCache",
    r"HP-Chai(?:Server|SOE)": "HP JetDirect",
    r"HP-iLO-Server": "HP iLO",
    r"OracleAS-Web-Cache(?:-\d+g)?": "Oracle Application Server Web Cache",
    r"SAP J2EE Engine": "SAP NetWeaver Application Server Java",
    r"SAP NetWeaver Application Server / ABAP": "SAP NetWeaver Application Server ABAP",
    r"SAP NetWeaver Application Server / AS Java": "SAP NetWeaver Application Server Java",
    r"Lotus-Domino": "Lotus Domino",
    r"Portable SDK for UPnP devices|Intel SDK for UPnP devices": "libupnp",
    r"GoAhead-(?:Webs|http)": "GoAhead",
    r"Embedthis-http": "Appweb",
    r"ServerTech-AWS": "Server Technology Advanced Web Server",
    r"JBossAS": "JBoss AS",
    r"NetData Embedded HTTP Server": "Netdata",
    r"TornadoServer": "Tornado",
    r"mt-daapd": "Firefly Media Server",
    r"ProjectRevision(?:: Last Checkpoint)?": "Treck TCP/IP",
    r"cpsrvd": "cPanel",
    r"GFE": "Google Front End",
    r"awselb": "Amazon Elastic Load Balancing",
    r"axhttpd": "axTLS Web Server",
    r"Abyss(?=/[\d.]+-X1)": "Abyss Web Server X1",
    r"Abyss(?=/[\d.]+-X2)": "Abyss Web Server X2",
    r"Niagara Web Server(?=/3\.)": "Niagara AX",
    r"VNC Server (?:Enterprise|Personal) Edition": "RealVNC",
    r"CradlepointHTTPService": "Cradlepoint HTTP Service",
    r"^NS(?=_\d)": "Citrix NetScaler",
    r"^kong(?=/)": "Kong Gateway",
    r"^FPBX": "FreePBX",
    r"ListManagerWeb": "Lyris ListManager",
    r"MoxaHttp": "Moxa httpd",
    r"^HFS(?= \d)": "Rejetto HTTP File Server",
    r"^PRTG(?=/)": "PRTG Network Monitor",
}
# A renamed product whose versions run on keeps one name, so an upgrade changes only the version.
_FORMER_NAMES = {
    r"Netscape-Enterprise|iPlanet-WebServer-Enterprise": "Sun Java System Web Server",
    r"Sun[- ]?ONE[- ]Web[- ]?Server": "Sun Java System Web Server",
    r"Netscape-Proxy|iPlanet-Web-Proxy-Server": "Sun Java System Web Proxy Server",
    r"Sun[- ]ONE[- ]Web[- ]Proxy[- ]Server": "Sun Java System Web Proxy Server",
    r"Sun[- ]ONE[- ]Application[- ]Server": "Sun Java System Application Server",
    r"SSH Secure Shell(?!.*(?:OpenVMS|Tru64))": "SSH Tectia Server",
}
_ALIASES = _SSH_SERVERS | _FTP_SERVERS | _MAIL_SERVERS | _WEB_SERVERS | _FORMER_NAMES
_NAMES = {re.escape(name): name for name in _AS_WRITTEN} | _ALIASES
_ANY = re.compile(
    rf"(?<![a-z0-9])(?:{'|'.join(f'({pattern})' for pattern in _NAMES)})(?=v?\d|[^a-z]|$)", re.I
)


def is_known(word: str) -> bool:
    return bool(_ANY.fullmatch(word))


def find(text: str, before: int) -> tuple[str, int] | None:
    """The first known product that starts before this offset, and where its name ends."""
    match = _ANY.search(text)
    if not match or not match.lastindex or match.start() >= before:
        return None
    return list(_NAMES.values())[match.lastindex - 1], match.end()
