"""Finds the product and version in a service's banner.

Names are found by their shape and position, so a product need not be known to be named.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from netscli.core.identify import product_names, versions
from netscli.core.identify.product_names import PLATFORM

# Every rule below reads at most this much, which bounds its time on any input.
LONGEST_STATEMENT = 400
LONGEST_NAME_WORDS = 7

_HOST = re.compile(r"(?<![^\s(\[])[\w*-]+(?:\.[\w-]+)*\.[a-z][a-z-]+\.?(?![^\s)\],;])", re.I)
_NOISE = re.compile(
    r"\[CAPABILITY [^\]]*\]|<[^<>]*>|\w+://\S+|\S+@\S+|\b\d\d?:\d\d:\d\d(?:\.\d+)?|\(TM\)"
    r"|\[\w+ Edition\]|(?<![\w.])\d\d?\.\d\d?\.(?:19|20)\d\d\b(?!\.)",
    re.I,
)
_BREAK = re.compile(
    r"[(\[\]),;:|\"\n]|!\s|\s-+\s|\.\s|--+|\*+"
    r"|(?<!\S)(?:welcome|to|at|on|by|using|running|ready|is|the|this|from|hello)(?!\S)",
    re.I,
)
_FILLER = re.compile(
    r"(?:e?smtp|pop3?|imap4?(?:rev\d)?|ftp|ssh|http|rtsp|mail|web|service|server|receiver|proxy)"
    r"(?:/\w+)?",
    re.I,
)
_PROTOCOL = re.compile(r"e?smtp|pop3?|imap4?(?:rev\d)?|service|receiver", re.I)
_NOT_A_NAME = re.compile(
    r"build|patch|rev(?:ision)?|protocol|firmware|software|kernel|tls|for|of|in|and|with|new|latest",
    re.I,
)
_EDITION = re.compile(r"[ -]\d\d?[cgi]$| (?:Pro|Freeware)$|-Framework$|/.*")
_COMMENT = re.compile(r"\s\([^()]*\)")
_NAME_START = re.compile(r"[^\W\d_]|\d[A-Z]|\d[a-z]{3}")  # 3Com and 3ware, but not 2nd or 64bit.
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_.!+-]*\d{0,3}[a-z]?(?: [A-Za-z][\w.!+-]*){0,4}")
_MYSQL_COMPATIBLE = re.compile(r"-([A-Za-z]{3,}(?:-[A-Za-z]+)?)[- ]v?(\d+(?:\.\d+)+)")
_MYSQL_BUILD = re.compile(r"log|debug|community|enterprise|percona|rel|ndb|wsrep|galera", re.I)

# Each turns a greeting into one with a name and then its version, and no other number between.
_GREETING_REWRITES = (
    # A bare host name stands where the protocols put it, and may well be "exim" or "postfix".
    (r"^\s*\S+ (?=ESMTP \w)(?!ESMTP (?i:mail|serv|receiver))", ""),
    (r"^\s*\S+ (?=FTP server \()", ""),
    (r"^\s*[\d.]+ |\bAIX\d\.\d/", " "),
    (r"(\d\S*) Server \((ProFTPD)\)", r"\2 \1"),
    (r"\b(\d+\.\d)\d? \((\1\.[\d.]+)\)", r"\2"),  # "1.8 (1.8.9.5)"
    (r"(?<=\w) ; (?=\(Version )", " "),  # "Name host (Version 1.2)", once the host is gone.
    (r"(?<=WinWebMail )\[", "v"),  # Others put their address in brackets.
    (r"Version (?=[\d.]+\(PHNE_)", r"HP ftpd \g<0>"),  # HP-UX names only its patch.
)


class Software(NamedTuple):
    product: str | None = None
    version: str | None = None


def in_greeting(text: str) -> Software:
    """From the free text of an FTP, SMTP, POP3 or IMAP greeting, less its status code."""
    text = without_host_names(_NOISE.sub(" ", text[:LONGEST_STATEMENT]))
    for pattern, replacement in _GREETING_REWRITES:
        text = re.sub(pattern, replacement, text)
    known = _known_product(text, among_addresses=True)
    return known or _first_named(text, among_addresses=True) or Software()


def in_server_header(text: str) -> Software:
    text = text[:LONGEST_STATEMENT]
    text = re.sub(r"^([^(/]+) \((?=v?\d+\.\d)", r"\1 ", text)  # "Name (1.2)" is no comment.
    # UPnP orders the header "system UPnP/1.0 product", though not every device obeys.
    before, *after = re.split(r"\bUPnP/\d\.\d", text, maxsplit=1, flags=re.I)
    for part in (*after, before):
        if found := _leading_product(part):
            return found
    return _bare_name(text)


def in_ssh_greeting(text: str) -> Software:
    """From what follows "SSH-2.0-"."""
    text = text[:LONGEST_STATEMENT]
    # "1.2 library: Product 3.4" leads with the version of the library.
    text = re.sub(r"^[\d.]+[ _](?:\w+:|sshlib) ", "", text)
    if leading := re.match(r"(\d+(?:\.\d+)+) (.+)", text):  # Some put the version first.
        name, version = _known_product(leading[2]) or _bare_name(leading[2])
        return Software(name, name and (version or leading[1]))
    return _leading_product(text) or _first_named(text) or _bare_name(text)


def in_mysql_greeting(text: str) -> Software:
    text = text[:LONGEST_STATEMENT]
    # MariaDB and TiDB lead with the MySQL version that old clients should assume.
    if fork := re.match(r"(?:[\d.]+-(?=1\d\.))?(\d+\.\d+\.\d+[a-z]?)-.*maria(?:db|\b)", text, re.I):
        return Software("MariaDB", fork[1])
    if "maxscale" in text:
        return Software(
            "MariaDB MaxScale", own[1] if (own := re.search(r" ([\d.]+)-", text)) else None
        )
    if fork := re.match(r"5\.5\.5-(1\d\.\d+\.\d+)", text):
        return Software("MariaDB", fork[1])
    if fork := re.search(r"-(TiDB|Vitess|OceanBase)(?:[\w]*-v(\d[\d.]*))?", text):
        return Software(fork[1], fork[2])
    # A release of NDB Cluster is named by both numbers: 5.7.44-ndb-7.6.28.
    number = r"\d+\.\d+\.\d+(?:\.\d+)?(?:sp\d+|[a-z]\b)?(?:-ndb-\d+\.\d+\.\d+)?"
    if not (version := re.match(number, text)):
        return Software()
    # Proxies and other databases that speak the protocol follow with their own name and version.
    own = _MYSQL_COMPATIBLE.match(text, version.end())
    if own and not any(map(_is_mysql_build, own[1].split("-"))):
        return Software(own[1], own[2])
    # Percona adds its own release: 5.6.17-65.0, 5.1.67-rel14.3.
    suffix = text[version.end() :].lower()
    percona = re.match(r"(?:-|-?rel|-rc)\d\d\.\d\d?(?:-|$)", suffix) or "percona" in suffix
    return Software("Percona Server" if percona else "MySQL", version[0])


def without_host_names(text: str) -> str:
    return _HOST.sub(lambda host: host[0] if product_names.is_known(host[0]) else ";", text)


def _is_mysql_build(word: str) -> bool:
    return bool(_MYSQL_BUILD.fullmatch(word) or PLATFORM.fullmatch(word))


def _leading_product(text: str) -> Software | None:
    """Later tokens are modules and libraries, so only the first may be a known name."""
    uncommented = _COMMENT.sub(lambda comment: ";".ljust(len(comment[0])), text)
    first, end = next(_named_versions(uncommented), (None, None))
    return _known_product(text, before=end) or first


def _known_product(
    text: str, *, before: int | None = None, among_addresses: bool = False
) -> Software | None:
    """The first product in the tables. Its name and version must both start before `before`."""
    limit = before or len(text)
    if not (found := product_names.find(text, limit)):
        return None
    name, end = found
    if adjacent := versions.adjacent(text, end):
        return Software(name, adjacent)
    for version in versions.find_all(text, end, among_addresses=among_addresses):
        between = text[end : version.start]
        if "mod_" in between:  # A module's version.
            break
        owner = re.findall(r"[A-Za-z]+", between)[-1:]
        if not (owner and (PLATFORM.fullmatch(owner[0]) or _NOT_A_NAME.fullmatch(owner[0]))):
            near = version.start < limit and (version.is_marked or len(between.split()) <= 4)
            return Software(name, version.text if near else None)
    return Software(name)


def _first_named(text: str, *, among_addresses: bool = False) -> Software | None:
    return next((software for software, _ in _named_versions(text, among_addresses)), None)


def _named_versions(text: str, among_addresses: bool = False) -> Iterator[tuple[Software, int]]:
    """Each version in the text that has a name just before it, and where it ends."""
    start = 0
    for version in versions.find_all(text, among_addresses=among_addresses):
        lead = text[start : version.start]
        start = version.end + len(re.split(r"[\s,;]", text[version.end :], maxsplit=1)[0])
        if name := _trailing_name(lead):
            yield Software(name, version.text), version.end


def _trailing_name(lead: str) -> str | None:
    words = _BREAK.split(lead.replace("(R)", "").rstrip(" /_-([,:"))[-1].split()
    if lead.rstrip().endswith("(") and [word.lower() for word in words[-2:]] == ["ftp", "server"]:
        return None  # "Host or model FTP server (1.2)" does not say whose version that is.
    if len(words) > 2 and _PROTOCOL.fullmatch(words[0]) and words[1].lower() == "server":
        words = words[2:]  # "SMTP Server Name 1.2"
    words = [
        word for word in words if not (_PROTOCOL.fullmatch(word) or versions.could_be_address(word))
    ]
    name = _EDITION.sub("", " ".join(words))
    if (
        all(_FILLER.fullmatch(word) for word in words)
        or len(words) > LONGEST_NAME_WORDS
        or not _NAME_START.match(name)
        or PLATFORM.fullmatch(re.split(r"[ _/]", name)[0])
        or PLATFORM.fullmatch(words[-1])
        or _NOT_A_NAME.fullmatch(words[-1])
    ):
        return None
    return name


def _bare_name(text: str) -> Software:
    name = re.split(r"[(/;]", text.replace("(R)", ""))[0].strip()
    return Software(_trailing_name(name)) if _PLAIN_NAME.fullmatch(name) else Software()
