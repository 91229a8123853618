"""How devices are cabled, from what each heard over LLDP."""
