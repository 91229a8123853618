"""NetBox hands out keys and passwords with the objects that hold them. Results do not."""

from typing import Any

HIDDEN = "[hidden]"
_SECRETS = frozenset(
    {"auth_key", "auth_psk", "aws_secret_access_key", "password", "preshared_key", "secret"}
    | {"additional_headers"}  # Of a webhook, where its Authorization goes.
)
_OF_A_TOKEN = _SECRETS | {"key", "token", "plaintext", "display"}  # Old ones display as their key.


def secret_fields(type_name: str) -> frozenset[str]:
    return _OF_A_TOKEN if type_name == "users.token" else _SECRETS


def without_secrets(value: Any, type_name: str) -> Any:
    """At any depth, so also in the change log's copies. An empty secret stays visibly empty."""
    if isinstance(value, list):
        return [without_secrets(each, type_name) for each in value]
    if not isinstance(value, dict):
        return value
    secret = secret_fields(type_name)
    return {
        name: HIDDEN
        if name in secret and each and isinstance(each, str)
        else without_secrets(each, "")
        for name, each in value.items()
    }
