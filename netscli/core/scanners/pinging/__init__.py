"""The parts of a ping: its plan, each host's series, the two kinds of probe, and the totals."""
