"""A real Linux kernel in qemu, with simulated radios and no other network device."""

import compileall
import json
import select
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from tests.wifi import installation

ROOT = Path(__file__).parents[2]
PATIENCE_S = 300
GATEWAY = "10.78.0.1"
HALL, STUDY, GUESTS = "00:00:0C:10:00:00", "00:00:0C:20:00:00", "00:00:0C:10:00:01"
HOSTILE_SSID = b"\x1b[2J\xff\n[b]\xe2\x80\xae"
# By radio, as hostapd's settings. Radio 0 is the client.
ACCESS_POINTS = {
    1: f"channel=6 ssid=home bssid={HALL} bridge=br0 bss=guests ssid=guests bssid={GUESTS}",
    2: f"channel=11 ssid=home bssid={STUDY} bridge=br0",
    3: "channel=6 ssid=flat-1 bssid=00:11:32:30:00:00 "
    "bss=tv ssid=flat-1-tv bssid=00:11:32:30:00:01",
    4: "channel=4 ssid=flat-2 bssid=00:11:32:40:00:00",
    5: "channel=8 ssid=secret ignore_broadcast_ssid=1 bssid=00:11:32:50:00:00",
    # Its beacon ends with an RSN and a VHT element that are too short.
    6: f"channel=6 ssid2={HOSTILE_SSID.hex()} bssid=00:11:32:60:00:00 vendor_elements=3000c00101",
    7: "hw_mode=a channel=36 ieee80211n=1 ht_capab=[HT40+] ssid=wide bssid=00:11:32:70:00:00",
}


def until(condition):
    return f"for _ in $(seq 600); do {condition} && break; sleep 0.1; done; {condition}"


def joining(bssid, frequency_mhz):
    """Asks again as a supplicant would, since the kernel gives up on a busy access point."""
    connect = f"iw dev wlan0 connect home {frequency_mhz} {bssid}"
    is_connected = f"iw dev wlan0 link | grep -qi 'Connected to {bssid}'"
    return f"""
        iw dev wlan0 disconnect || true
        {until(f"{{ {connect} 2>/dev/null || true; {is_connected}; }}")}
    """


class Guest:
    def __init__(self, console):
        compileall.compile_dir(ROOT / "netscli", quiet=2)  # The guest cannot write bytecode.
        self._console = console
        # On a busy host the check of the timer fails, and the kernel panics.
        boot = "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests no_timer_check"
        self._qemu = subprocess.Popen(
            [
                *shlex.split("qemu-system-x86_64 -accel tcg -cpu qemu64,+rdrand -m 768"),
                *shlex.split("-nodefaults -nic none -display none -no-reboot"),
                *("-serial", f"file:{console}", "-serial", "stdio"),
                *("-kernel", installation.KERNEL, "-initrd", installation.INITRAMFS),
                *("-append", f'{boot} python="{sys.executable}" checkout="{ROOT}"'),
                "-virtfs",
                "local,path=/,mount_tag=root,readonly=on,security_model=none,multidevs=remap",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def start_network(self):
        self._reply()
        script = ["ip link set lo up", "ip netns add air"]
        for radio, settings in ACCESS_POINTS.items():
            script += [
                f"iw phy phy{radio} set netns name air",
                f"printf '%s\\n' interface=wlan{radio} hw_mode=g {shlex.join(settings.split())}"
                f" >/run/{radio}.conf",
            ]
        script += [
            "ip -n air link add br0 address 00:00:0c:00:00:01 up type bridge",
            f"ip -n air address add {GATEWAY}/29 dev br0",
            "ip netns exec air hostapd /run/?.conf >/run/hostapd.log 2>&1 &",
            until(f"[ $(grep -c AP-ENABLED /run/hostapd.log) = {len(ACCESS_POINTS)} ]")
            + " || { cat /run/hostapd.log; exit 1; }",
            "ip link set wlan0 up",
            "ip address add 10.78.0.2/29 dev wlan0",
            f"ip route add default via {GATEWAY}",
            joining(HALL, 2437),
        ]
        self.shell("\n".join(script))

    def close(self):
        self._qemu.kill()
        self._qemu.communicate()

    def call(self, function, *arguments):
        """One of the functions in agent.py."""
        self._qemu.stdin.write(json.dumps([function, *arguments]).encode() + b"\n")
        self._qemu.stdin.flush()
        return self._reply()

    def shell(self, script):
        return self.call("shell", script)

    def netscli(self, command, *, user=0):
        status, stdout, stderr = self.call("netscli", command.split(), user)
        assert stdout, stderr
        value = json.loads(stdout) if "--json" in command else None
        return SimpleNamespace(status=status, stdout=stdout, stderr=stderr, json=value)

    def set_signal(self, radio, dbm):
        """How loud the others hear this radio, which transmits at 20 dBm."""
        level = (dbm - 20) % 2**64  # The file takes no minus sign.
        self.shell(f"echo {level} >/sys/kernel/debug/ieee80211/phy{radio}/hwsim/rx_rssi")

    def _reply(self):
        is_ready = select.select([self._qemu.stdout], [], [], PATIENCE_S)[0]
        line = self._qemu.stdout.readline() if is_ready else b""
        assert line, f"The guest does not answer:\n{self._console.read_text(errors='replace')}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["value"]
