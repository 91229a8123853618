"""Packet capture: reading an interface, writing a file, decoding what is shown."""
