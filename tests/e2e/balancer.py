"""One loopback address in front of several, as a load balancer is."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


@contextmanager
def balancer(*addresses):
    """A connection goes to the first of the addresses that takes it."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            for address in addresses:
                with suppress(ConnectionRefusedError), socket.create_connection(address.rsplit(":", 1)) as backend:
                    threading.Thread(target=_copy, args=(backend, self.request), daemon=True).start()
                    _copy(self.request, backend)
                    return

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
