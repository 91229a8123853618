"""`python -m tests.bench.scale`: discovery of a /18, a /17 and a /16 that holds 1,000 hosts."""

import random
from contextlib import closing
from ipaddress import ip_address, ip_network

from tests.bench.peers import NO_PRIVILEGES, netscli
from tests.network import seal
from tests.network.hosts import Host, Switch
from tests.network.lab import crowd

CAMPUS, OWN = ip_network("10.80.0.0/16"), "10.80.0.2"
LIVE = [str(CAMPUS[number]) for number in random.Random(1).sample(range(3, 65_535), 1000)]

if __name__ == "__main__":
    seal.enter()
    with closing(Switch()) as switch, closing(Host()) as scanner, closing(Host("all")) as devices:
        switch.plug(scanner, f"{OWN}/16")
        crowd(switch, devices, [f"{ip}/16" for ip in LIVE])
        # One machine plays every host, and cannot copy each broadcast a thousand times.
        unanswerable = f"arp operation request arp daddr ip != {{ {', '.join([OWN, *LIVE])} }} drop"
        switch.filter(unanswerable, family="bridge", hook="forward")
        print("             found    time  for 1,000 addresses  memory")
        for access in ((), NO_PRIVILEGES):
            for length in (18, 17, 16):
                subnet = ip_network(f"{CAMPUS[0]}/{length}")
                truth = {ip for ip in LIVE if ip_address(ip) in subnet}
                scanner.configure("neigh flush dev eth0 nud all")
                found = netscli(f"discover {subnet}", access)
                assert found.hosts <= truth | {OWN}
                pace = found.seconds / subnet.num_addresses * 1000
                print(
                    f"{'user' if access else 'root'} /{length}{len(found.hosts & truth):5}/"
                    f"{len(truth):<4}{found.seconds:6.1f} s"
                    f"{pace:19.2f} s{found.peak_mib:4.0f} MiB",
                    flush=True,
                )
