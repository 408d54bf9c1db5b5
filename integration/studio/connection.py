"""Calls to Label Studio's SDK, with every failure turned into a StudioError that names the cause and the fix."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import httpx

from .errors import ProjectMissing, StudioError, StudioUnavailable

if TYPE_CHECKING:
    from label_studio_sdk.base_client import LabelStudioBase

T = TypeVar("T")

TIMEOUT = httpx.Timeout(60, connect=5)
LONGEST_RETRY_AFTER = 600
URL_FIX = "Set LABEL_STUDIO_URL to the address of its front page, with nothing after it, such as http://localhost:8080."
TOKEN_FIX = "Set LABEL_STUDIO_API_KEY to a personal access token, from Account & Settings in Label Studio."


class Refused(StudioError):
    """Label Studio understood the request and said no."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"Label Studio refused a request (HTTP {status}): {detail}")
        self.status = status
        self.detail = detail


class Connection:
    """Makes no request until the first call, and never repeats one that may have had an effect."""

    def __init__(self, url: str, api_key: str) -> None:
        address = _parse_url(url.strip())
        self.url = str(address).rstrip("/")
        self._api_key = api_key.strip()
        if not re.fullmatch(r"[\w.=-]+", self._api_key, re.ASCII):
            raise StudioError(f"The Label Studio token is empty, or holds characters that no token has. {TOKEN_FIX}")
        self._http = httpx.Client(
            timeout=TIMEOUT,
            trust_env=address.host not in ("localhost", "127.0.0.1", "::1"),  # a proxy cannot reach our loopback
            limits=httpx.Limits(max_keepalive_connections=0),  # an idle connection may be closed just as it is reused
            event_hooks={"response": [self._check_response]},
        )
        self._sdk: LabelStudioBase | None = None

    def call(self, request: "Callable[[LabelStudioBase], T]", project_id: int | None = None) -> T:
        """Run one SDK request. With `project_id`, "not found" means that the project is gone."""
        try:
            try:
                return self._send(request)
            except Refused as error:
                if error.status != 401:
                    raise
                self._sdk = None  # an access token can expire on its way, or earlier than our clock says
                return self._send(request)
        except Refused as error:
            if error.status == 401:
                message = f"Label Studio at {self.url} does not accept the token: {error.detail}. {TOKEN_FIX}"
                raise StudioError(message) from None
            if error.status == 404 and project_id is not None:
                raise ProjectMissing(f"Label Studio at {self.url} no longer has project {project_id}.") from None
            raise

    def _send(self, request: "Callable[[LabelStudioBase], T]") -> T:
        # Slow to import. Its subclass LabelStudio takes twice as long, for extras that are not needed here.
        from label_studio_sdk.base_client import LabelStudioBase
        from label_studio_sdk.core.api_error import ApiError

        try:
            # The SDK's own retries would repeat an import. Its token renewal needs the final slash under a sub-path.
            sdk = self._sdk = self._sdk or LabelStudioBase(
                base_url=f"{self.url}/", api_key=self._api_key, httpx_client=self._http, max_retries=0
            )
            return request(sdk)
        except ApiError as error:
            raise Refused(error.status_code or 0, self._detail(error.body)) from None
        except httpx.RequestError as error:
            raise StudioUnavailable(
                f"Label Studio at {self.url} does not answer ({str(error) or type(error).__name__}). "
                "Start it, or correct LABEL_STUDIO_URL."
            ) from None

    def _check_response(self, response: httpx.Response) -> None:
        """Catch what proxies and other programs answer, which the SDK would take for Label Studio's word."""
        status = response.status_code
        if status >= 500 or status in (408, 429):
            error = StudioUnavailable(
                f"Label Studio at {self.url} is failing or overloaded (HTTP {status}). "
                "If this lasts, read its log and check LABEL_STUDIO_URL."
            )
            if (asked := response.headers.get("retry-after", "")).isdecimal():
                error.retry_after = min(float(asked), LONGEST_RETRY_AFTER)
            raise error
        if response.is_redirect:
            target = response.headers.get("location", "").partition("?")[0]
            raise StudioError(f"{self.url} redirects to {target}. {URL_FIX}")
        if status != 204 and "json" not in response.headers.get("content-type", ""):
            raise StudioError(f"{self.url} does not answer as Label Studio does (HTTP {status}, not JSON). {URL_FIX}")

    def _detail(self, body: object) -> str:
        if isinstance(body, dict):
            body = body.get("validation_errors") or body.get("detail") or body
        return str(body).replace(self._api_key, "(token)")[:300].rstrip(".")


def _parse_url(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.userinfo or address.query or address.fragment:
        raise StudioError(f"Label Studio's address cannot hold a login, a ? or a #. {URL_FIX}")
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        raise StudioError(f"Label Studio's address is not a valid http:// or https:// URL. {URL_FIX}")
    return address
