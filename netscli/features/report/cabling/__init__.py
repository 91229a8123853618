"""The section of the report that draws what LLDP tells of the cabling."""
