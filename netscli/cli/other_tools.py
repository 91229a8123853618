"""What to tell someone who types another tool's name, or one of its flags that we do not take."""

from collections.abc import Mapping

# In each table, the names that share an answer are separated by spaces.
COMMANDS = {
    "nmap masscan rustscan": "'netscli scan' for ports, 'netscli discover' for hosts, or "
    "'netscli sweep' for both",
    "arp-scan netdiscover fping": "'netscli discover'",
    "dig kdig drill delv nslookup host": "'netscli dns'",
    "ping4 ping6 arping hping3 tcping": "'netscli ping'",
    "traceroute traceroute6 tcptraceroute tracert tracepath pathping mtr": "'netscli trace'",
    "openssl s_client sslscan testssl ssl cert": "'netscli tls'",
    "tcpdump tshark wireshark dumpcap capture": "'netscli pcap'",
    "curl wget nc netcat ncat telnet test-netconnection tnc": "'netscli why'",
    "ifconfig ipconfig ethtool": "'netscli interfaces'",
    "ip": "'netscli interfaces', 'netscli routes' or 'netscli arp'",
    "route": "'netscli routes'",
    "netstat ss lsof": "'netscli listening' or 'netscli routes'",
    "iperf iperf3 speedtest": "'netscli speed'",
    "iftop nethogs": "'netscli top'",
    "avahi-browse dns-sd": "'netscli mdns'",
    "wakeonlan etherwake wol": "'netscli wake'",
    "snmpwalk snmpget": "'netscli switch'",
    "lldpctl lldpcli": "'netscli listen'",
    "iw iwconfig airport": "'netscli wifi'",
    "ndiff": "'netscli changes'",
    "help": "'netscli --help'",
    "version": "'netscli --version'",
}

NOT_NEEDED = "Leave it out."
NO_EQUIVALENT = "netscli has nothing like it."
NMAP = {
    "-sV --version-all --version-light --version-intensity": "Leave it out: 'netscli scan' and "
    "'netscli sweep' identify versions unless you give --no-identify.",
    "-sS -sT": "Leave it out: netscli sends SYNs if it may, and connects otherwise.",
    "-sU": "Use 'netscli scan --udp'.",
    "-sn -sP -sL": "Use 'netscli discover'.",
    "-Pn -P0 -PN": "'netscli scan' probes every address given, up or not, and needs no flag.",
    "-PS -PA -PU -PE -PP -PM -PR": "Leave it out: 'netscli discover' chooses its own probes.",
    "-T --min-rate --max-rate --scan-delay --max-retries": "netscli paces itself. To go gently, "
    "use -j 8. To wait longer, use --timeout.",
    "--min-parallelism --max-parallelism": "Use -j.",
    "--host-timeout --max-rtt-timeout": "Use --timeout, in ms.",
    "-A -O --osscan-guess": "Use 'netscli inspect', which also guesses the system.",
    "--traceroute": "Use 'netscli trace'.",
    "-sC --script": "netscli runs no scripts. For certificates, use 'netscli tls'.",
    "-sA -sF -sN -sX -sM -sW -sO -sY -sI -f -D -S -g --spoof-mac -iR": "netscli has no such scan.",
    "-oX -oN -oG -oA": "'netscli scan' takes -oX FILE, --xml, --csv and --json.",
    "-e": "Use -i.",
    "-R": "Leave it out: names are looked up unless you give -n.",
    "--excludefile": "'netscli scan' takes --exclude.",
    "--reason": "--json gives each port's reason.",
    "-v -d --packet-trace": "Use --debug.",
}
DIG = {
    "-c": "Write the class as a word: IN or CH.",
    "-n -r": NOT_NEEDED,
    "-f": "Give the names on the command line.",
    "-b -k -y": "netscli chooses its own source address, and does not sign questions.",
}
PING = {
    "-f": "netscli does not flood. For Windows's -f, use --dont-fragment.",
    "-l": "For the size, use -s.",
    "-A": "Use --interval.",
    "-O -v": "Leave it out: every ping gets a line.",
    "-o": "Use -c 1 with -w.",
    "-S": "Choose the interface with -I.",
    "-b": "To ping a whole subnet, use 'netscli discover'.",
    "-R -m": "To see the route, use 'netscli trace'.",
    "-a -B -p -Q": NO_EQUIVALENT,
}
TRACEROUTE = {
    "-q --report-cycles": "For the probes at each hop, use -c.",
    "-d": "To skip names, use -n.",
    "-P": "Use --protocol.",
    "-F --mtu": "Leave it out: the path MTU is always measured.",
    "-r --report": NOT_NEEDED,
    "-s": "Choose the interface with -i.",
    "-A -f -N -z": NO_EQUIVALENT,
}
S_CLIENT = {
    "-tls1 -tls1_1 -tls1_2 -tls1_3 -ssl3": "Leave it out: every version is tried.",
    "-brief -crlf -ign_eof -quiet -verify -verify_return_error": NOT_NEEDED,
    "-noservername": "Give the server's address, and no name is sent.",
    "-verify_hostname": "Use --sni.",
    "-CApath": "Use --ca-file.",
    "-debug -msg -state": "Use --debug.",
    "-cert -key -cipher -ciphersuites -proxy -status": NO_EQUIVALENT,
}
CURL = {
    "-L --location": "Leave it out: redirects are followed.",
    "-v --verbose -s --silent -S -z": "Leave it out: every step is shown, unless you give -q.",
    "-I --head -i -o -O -X -H -d": "netscli sends its own request, and keeps no page.",
    "-m --max-time --connect-timeout -w": "Leave it out: each step has its own limit and time.",
    "-x --proxy": "Set HTTPS_PROXY or HTTP_PROXY.",
    "-u": "For a UDP port, write HOST:PORT/udp. netscli never logs in.",
    "--connect-to": "Use --resolve.",
    "--capath": "Use --cacert.",
    "--cert --key": NO_EQUIVALENT,
}
TCPDUMP = {
    "-A -X": "Save the packets with -w, then read them with -r and --follow 0.",
    "-v -x": "To open one packet of a file, use --frame.",
    "-e -S -t": "--json has each packet's fields and time.",
    "-G": "Use --duration.",
    "-F": "Give the filter on the command line.",
    "-B -C -I -Q -W -y -Z": NO_EQUIVALENT,
}
NETSTAT = {"-t -u -l -p -a": "Leave it out: TCP and UDP are listed, with their processes."}
ARP = {
    "-a -e": NOT_NEEDED,
    "-d": "Use --delete with --ip.",
    "-s": "Use --add with --ip and --mac.",
}

# Whose flags people bring to each command.
FLAGS: dict[str, tuple[str, Mapping[str, str]]] = {
    **dict.fromkeys(("scan", "sweep", "watch"), ("nmap", NMAP)),
    "discover": ("nmap", NMAP | {"-sn -sP": NOT_NEEDED}),
    "inspect": ("nmap", NMAP | {"-A -O --osscan-guess": NOT_NEEDED}),
    "dns": ("dig", DIG),
    "ping": ("the system's ping", PING),
    "trace": ("traceroute, tracert or mtr", TRACEROUTE),
    "tls": ("openssl s_client", S_CLIENT),
    "why": ("curl or nc", CURL),
    "pcap": ("tcpdump", TCPDUMP),
    "listening": ("netstat", NETSTAT),
    "arp": ("the system's arp", ARP),
}


def command_advice(typed: str) -> str | None:
    ours = _by_name(COMMANDS).get(typed.lower().removesuffix(".exe"))
    return ours and f"Use {ours}."


def flag_advice(command: str) -> dict[str, str]:
    """For each flag, the rest of a line that starts with it."""
    # Every command with -i would otherwise take it for the interface L.
    lists = {"-iL": "reads a list of targets, which scan, sweep, discover, ping and why take."}
    tool, table = FLAGS.get(command, ("", {}))
    return lists | {flag: f"is a flag of {tool}. {use}" for flag, use in _by_name(table).items()}


def _by_name(table: Mapping[str, str]) -> dict[str, str]:
    return {name: advice for names, advice in table.items() for name in names.split()}
