"""Each cloud's default credentials, from its own library.

Each function imports that library and returns one that blocks, which is the first to look for credentials.
"""

import logging
import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

Signer = Callable[[Mapping[str, str], bytes], Mapping[str, str]]  # a request's headers and body, to further headers

_GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"
_AZURE_SCOPES = {
    r"\.azure\.us/": "https://cognitiveservices.azure.us/.default",
    r"\.azure\.cn/": "https://cognitiveservices.azure.cn/.default",
    "/anthropic/": "https://ai.azure.com/.default",
    "": "https://cognitiveservices.azure.com/.default",
}


def azure(url: str) -> Callable[[], Mapping[str, str]]:
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    # It would print a page about every source that it tried, at each attempt.
    logging.getLogger("azure.identity").addHandler(logging.NullHandler())
    scope = next(scope for sign, scope in _AZURE_SCOPES.items() if re.search(sign, url))
    provider = cache(lambda: get_bearer_token_provider(DefaultAzureCredential(), scope))
    return lambda: {"authorization": f"Bearer {provider()()}"}


def google(url: str) -> Callable[[], Mapping[str, str]]:
    from google.auth import default
    from google.auth.transport.requests import Request

    transport = Request()
    found: Callable[[], Any] = cache(lambda: default(scopes=[_GOOGLE_SCOPE])[0])

    def headers() -> Mapping[str, str]:
        filled: dict[str, str] = {}
        found().before_request(transport, "POST", url, filled)
        return filled

    return headers


def aws(url: str, region: str) -> Callable[[], Signer]:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.exceptions import NoCredentialsError
    from botocore.session import Session

    parts = urlsplit(url)
    service = "bedrock" if "bedrock-runtime" in parts.netloc or parts.path.endswith("/invoke") else "bedrock-mantle"
    session = Session()

    def sign(auth: SigV4Auth, headers: Mapping[str, str], body: bytes) -> Mapping[str, str]:
        # A proxy may rewrite the other headers, which would break a signature over them.
        request = AWSRequest("POST", url, {"content-type": headers["content-type"]}, body)
        auth.add_auth(request)
        return dict(request.headers.items())

    def signer() -> Signer:
        if (credentials := session.get_credentials()) is None:
            raise NoCredentialsError
        return partial(sign, SigV4Auth(credentials.get_frozen_credentials(), service, region))

    return signer
