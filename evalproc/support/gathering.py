"""Small pieces of work cost far less when many are done in a row."""

import asyncio

_LULL = 0.002
_MOST_LULLS = 10


class Gathering:
    """Holds those who join for as long as more keep coming, and then lets them all go on together."""

    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[None]] = []

    def join(self) -> asyncio.Future[None]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_later(_LULL, self._look, 1, 1)
        self._waiting.append(loop.create_future())
        return self._waiting[-1]

    def _look(self, before: int, lulls: int) -> None:
        if len(self._waiting) > before and lulls < _MOST_LULLS:
            asyncio.get_running_loop().call_later(_LULL, self._look, len(self._waiting), lulls + 1)
            return
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            if not each.done():
                each.set_result(None)
