"""Checks the flags on a command line before argparse reads it.

argparse would read nmap's `-iR` as the interface R, and the word after a flag that it does not know
as a host.
"""

import re
from argparse import Action, ArgumentParser
from collections.abc import Iterator, Mapping, Sequence

from netscli.core.text import nearest, quoted


def actions_by_flag(parser: ArgumentParser) -> dict[str, Action]:
    return {flag: action for action in parser._actions for flag in action.option_strings}


def with_values_attached(words: Sequence[str], ours: Mapping[str, Action]) -> list[str]:
    """argparse would take the value in `-p -1024` for a flag."""
    joined: list[str] = []
    for word in words:
        before = ours.get(joined[-1]) if joined and "--" not in joined else None
        if before and before.nargs is None and re.match(r"-\d", word) and word not in ours:
            joined[-1] += f"={word}"
        elif word in ("-iL-", "-oX-"):  # It would also take the first for the interface L-.
            joined += [word[:-1], "-"]
        else:
            joined.append(word)
    return joined


def complaints(command: str, words: Sequence[str], ours: Mapping[str, Action]) -> list[str]:
    """A line for each flag that the command does not take."""
    options = words[: words.index("--")] if "--" in words else words
    flags = [word.partition("=")[0] for word in options if re.fullmatch(r"-\S+", word)]
    if "-4" not in ours:  # Then a negative number may be a label, or a text to search for.
        flags = [flag for flag in flags if flag in ("-4", "-6") or not flag[1:].isdecimal()]
    others = [flag for flag in dict.fromkeys(flags) if flag not in ours]
    if command == "trace" and re.search(r"(?:^| )-q ?\d+(?: |$)", " ".join(options)):
        others = ["-q", *(flag for flag in others if not flag.startswith("-q"))]  # traceroute's.
    if not others:
        return []
    from netscli.cli.other_tools import flag_advice

    advice = flag_advice(command)
    return list(dict.fromkeys(line for flag in others for line in _explained(flag, ours, advice)))


def _explained(word: str, ours: Mapping[str, Action], advice: Mapping[str, str]) -> Iterator[str]:
    if word in advice:
        yield f"{word} {advice[word]}"
    elif len(word) > 2 and f"-{word}" in ours:
        yield f"{word} needs two hyphens: -{word}"
    elif word.startswith("--"):
        meant = nearest(word, [flag for flag in ours if flag.startswith("--")], cutoff=0.7)
        yield f"there is no flag {quoted(word)}." + (f" Did you mean {meant}?" if meant else "")
    else:
        yield from _explained_letters(word, ours, advice)


def _explained_letters(
    word: str, ours: Mapping[str, Action], advice: Mapping[str, str]
) -> Iterator[str]:
    """Short flags may be run together, and the last may have its value attached: `-nc4`."""
    for position, letter in enumerate(word[1:], 1):
        rest = f"-{word[position:]}"
        if rest == "-iL":
            yield f"write -iL by itself, not in {quoted(word)}."
            return
        if action := ours.get(f"-{letter}"):
            if action.nargs != 0:
                return
        elif known := next((flag for flag in (rest, rest[:3], rest[:2]) if flag in advice), None):
            yield f"{known} {advice[known]}"
            return
        else:
            yield f"there is no flag {quoted(rest)}."
            return
