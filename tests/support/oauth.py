"""An OAuth server for the client credentials grant. Its tokens are signed, and a real broker checks them."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

CLIENT_ID, CLIENT_SECRET, AUDIENCE = "evalproc", "open-sesame", "kafka"


def _base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class OAuthServer:
    """A context manager."""

    def __init__(self):
        self._key = rsa.generate_private_key(65537, 2048)
        self.life = 3600  # of new tokens, in seconds
        self.forms = []  # of the requests that it granted

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.oauth = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/token"
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def settings(self):
        """A `queue.kafka.sasl` section."""
        login = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        return {"mechanism": "OAUTHBEARER", "token_url": self.url, **login}

    def public_keys(self):
        modulus = self._key.public_key().public_numbers().n.to_bytes(256)
        return json.dumps({"keys": [{"kty": "RSA", "kid": "1", "alg": "RS256", "n": _base64(modulus), "e": "AQAB"}]})

    def token(self, audience=AUDIENCE):
        now = int(time.time())
        claims = {"sub": CLIENT_ID, "aud": audience, "iat": now, "exp": now + self.life + 1}
        signed = ".".join(_base64(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "1"}, claims))
        return f"{signed}.{_base64(self._key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        oauth = self.server.oauth
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        login = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        status, reply = 401, {"error": "invalid_client"}
        if self.headers["Authorization"] == f"Basic {login}" and form["grant_type"] == "client_credentials":
            oauth.forms.append(form)
            status, reply = 200, {"access_token": oauth.token(), "token_type": "Bearer", "expires_in": oauth.life}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
