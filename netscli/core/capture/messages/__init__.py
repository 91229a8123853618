"""Says what a packet's payload is, in a few words. scapy dissects it, a layer at a time."""
