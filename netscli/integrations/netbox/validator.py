"""Our script in NetBox: its source, finding it, and installing it.

The source is validator.py.in. It runs in NetBox's worker, and is only data here.
"""

import keyword
import re
from importlib.resources import files

from msgspec import Struct

from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.run import Run
from netscli.core.text import quoted
from netscli.integrations.netbox.connection import NetBox, Version
from netscli.integrations.rest import ApiError
from netscli.settings.integrations import DEFAULT_SCRIPT

REVISION = 1
INSTALL = "netscli netbox install-validator"
UPLOADS_SINCE, REPLACES_SINCE = (4, 5, 7), (4, 6, 5)
_DESCRIPTION = re.compile(r"Tries one write for netscli and rolls it back\. Revision (\d{1,6})\.")


class Installed(Struct):
    id: int
    module_id: int
    revision: int | None  # None if the script is not ours.


class TooOldToUpload(CouldNotTest):
    """The script has to be added by hand."""


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def source(script: str) -> str:
    """The script's text, with its class named after `script`, which is "module.Class"."""
    name = script.partition(".")[2]
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InvalidInput(f"DRY_RUN_SCRIPT is {quoted(script)}. Write it like {DEFAULT_SCRIPT}.")
    text = files(__package__).joinpath("validator.py.in").read_text(encoding="utf-8")
    return text.replace("class DryRun(", f"class {name}(")


def find(netbox: NetBox, run: Run) -> Installed | None:
    module, _, name = netbox.settings.dry_run_script.partition(".")
    with netbox.rest.reading_fields():
        for script in netbox.rest.rows(("extras", "scripts", ""), run, [("name", name)]):
            if script.get("display") == f"{name} ({module})":
                ours = _DESCRIPTION.fullmatch(str(script.get("description")))
                return Installed(script["id"], script["module"], int(ours[1]) if ours else None)
    return None


def require(netbox: NetBox, run: Run) -> Installed:
    """Returns our script, or raises. A script that is not ours might write, so it is never run."""
    script, found = netbox.settings.dry_run_script, find(netbox, run)
    if found is None:
        raise CouldNotTest(
            f"NetBox has no script {script}, or this token's user may not view it. "
            f"Install it with: {INSTALL}."
        )
    if found.revision is None:
        raise CouldNotTest(
            f"The script {script} is not netscli's, or NetBox cannot load it. Delete it in NetBox "
            f"or set DRY_RUN_SCRIPT to a free name, then run: {INSTALL}."
        )
    if found.revision != REVISION:
        raise CouldNotTest(
            f"The script {script} is revision {found.revision}, and this netscli needs "
            f"{REVISION}. Replace it with: {INSTALL}."
        )
    return found


def install(netbox: NetBox, run: Run) -> bool:
    """Uploads the script, and returns whether it replaced an earlier copy.

    A file that holds anyone else's script is never replaced.
    """
    if netbox.settings.read_only:
        raise Refused(
            "NETBOX_READ_ONLY is set, so nothing was uploaded. Unset it, or use --print and add "
            "the script by hand."
        )
    script = netbox.settings.dry_run_script
    file_name = f"{script.partition('.')[0]}.py"
    upload = {"file": (file_name, source(script).encode())}
    advice = "Delete it in NetBox, or set DRY_RUN_SCRIPT to a free name."
    version, found = netbox.version(run), find(netbox, run)
    if found and (found.revision is None or _shares_module(netbox, found, run)):
        raise Refused(
            f"NetBox's {file_name} is not netscli's alone, or cannot be loaded or viewed, so it "
            f"was left as it is. {advice}"
        )
    if version < (needed := REPLACES_SINCE if found else UPLOADS_SINCE):
        raise TooOldToUpload(
            f"NetBox {dotted(version)} cannot {'replace' if found else 'add'} a script through "
            f"its API; that came with {dotted(needed)}."
        )
    method, place = ("PUT", ("upload", file_name)) if found else ("POST", ("upload",))
    try:
        netbox.rest.write(method, ("extras", "scripts", *place, ""), run, files=upload)
    except ApiError as error:
        if error.status == 400 and not found:  # A file that `find` cannot see may have the name.
            raise Refused(
                f"{error} If it already has a {file_name}, that was left as it is. {advice}"
            ) from None
        if error.status in (403, 404):
            raise CouldNotTest(
                f"{error} Uploading needs a token that may write, and permission to "
                f"{'change' if found else 'add'} script modules."
            ) from None
        raise
    require(netbox, run)
    return found is not None


def _shares_module(netbox: NetBox, ours: Installed, run: Run) -> bool:
    scripts = netbox.rest.rows(("extras", "scripts", ""), run, [("module_id", ours.module_id)])
    with netbox.rest.reading_fields():
        return any(script["id"] != ours.id for script in scripts)
