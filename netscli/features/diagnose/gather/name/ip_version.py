"""Keeping a name's evidence to the version of IP that was asked for, if one was."""

from netscli.core.run import Run


def is_of_version(ip: str, run: Run) -> bool:
    return run.policy.ip_version in (None, 6 if ":" in ip else 4)


def first_record_type(run: Run) -> str:
    """For a question that is asked only once."""
    return "AAAA" if run.policy.ip_version == 6 else "A"
