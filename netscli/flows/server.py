"""The Prefect server, as the commands reach it."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.settings import get_current_settings

from netscli.core.errors import CouldNotTest, InvalidInput

EXAMPLE = "http://prefect.example:4200/api"


@contextmanager
def connected() -> Iterator[SyncPrefectClient]:
    """A failure in the block is put in our words. The URL is not repeated: it may hold a secret."""
    if not get_current_settings().api.url:
        raise InvalidInput(f"Set PREFECT_API_URL to your Prefect server, such as {EXAMPLE}.")
    try:
        with get_client(sync_client=True) as client:
            if error := client.api_healthcheck():
                raise error
            if not client.hello().headers.get("content-type", "").startswith("application/json"):
                raise InvalidInput(f"PREFECT_API_URL is not Prefect's API. Write it as {EXAMPLE}.")
            yield client
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        also = " and PREFECT_API_KEY or PREFECT_API_AUTH_STRING" if status in (401, 403) else ""
        raise CouldNotTest(f"Prefect answered {status}. Check PREFECT_API_URL{also}.") from None
    except httpx.TransportError as error:
        cause = str(error).rstrip(".") or "timed out"
        raise CouldNotTest(f"Could not reach Prefect: {cause}. Check PREFECT_API_URL.") from None
