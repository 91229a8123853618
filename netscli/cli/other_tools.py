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
    "--excludefile": "Use --exclude.",
    "--reason": "--json gives each port's reason.",
    "-v -d --packet-trace": "Use --debug.",
}
NETSTAT = {"-t -u -l -p -a": "Leave it out: TCP and UDP are listed, with their processes."}
ARP = {
    "-a -e": NOT_NEEDED,
    "-d": "Use --delete with --ip.",
    "-s": "Use --add with --ip and --mac.",
}

# Whose flags people bring to each command. The first tool that has a flag answers for it.
FLAGS: dict[str, dict[str, Mapping[str, str]]] = {
    **{command: {"nmap": NMAP} for command in ("scan", "sweep", "discover", "inspect", "watch")},
    "listening": {"netstat": NETSTAT},
    "arp": {"the system's arp": ARP},
}


def command_advice(typed: str) -> str | None:
    ours = _by_name(COMMANDS).get(typed.lower().removesuffix(".exe"))
    return ours and f"Use {ours}."


def flag_advice(command: str) -> dict[str, str]:
    """For each flag, the rest of a line that starts with it."""
    # Every command with -i would otherwise take it for the interface L.
    lists = {"-iL": "reads a list of targets, which scan, sweep, discover and watch take."}
    return lists | {
        flag: f"is a flag of {tool}. {advice}"
        for tool, table in reversed(FLAGS.get(command, {}).items())
        for flag, advice in _by_name(table).items()
    }


def _by_name(table: Mapping[str, str]) -> dict[str, str]:
    return {name: advice for names, advice in table.items() for name in names.split()}
