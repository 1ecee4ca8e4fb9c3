import os

from tests.faults.calls import send_calls
from tests.support.service import after
from tests.support.tools import wait_for

IMPATIENT = after("from evalproc.support import heartbeats; heartbeats.STUCK_AFTER = 3")


def test_healthz_names_a_stuck_loop_until_it_moves(services, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as unread:
        service = services.start(export={"file": "pipe"}, launcher=IMPATIENT)
        assert service.probe("/healthz").status_code == 200
        send_calls(service, 100)
        wait_for(lambda: service.probe("/healthz").text == "stuck: emitter\n", "/healthz to fail")
        assert service.probe("/healthz").status_code == 503

        def moves_again():
            unread.read()
            return service.probe("/healthz").status_code == 200

        wait_for(moves_again, "/healthz to pass")
