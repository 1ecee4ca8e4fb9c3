"""Small pieces of work cost far less when many are done in a row."""

import asyncio

_LULL = 0.002
_MOST_LULLS = 10


class Gathering:
    """Holds those who join while more keep coming, or are likely to, and then lets them all go on together."""

    def __init__(self) -> None:
        self._last_size = 0  # how many went on together the last time
        self._waiting: list[asyncio.Future[None]] = []

    @property
    def expects_company(self) -> bool:
        return self._last_size > 1

    def join(self) -> asyncio.Future[None]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_later(_LULL, self._look, 1, 1)
        self._waiting.append(loop.create_future())
        return self._waiting[-1]

    def _look(self, before: int, lulls: int) -> None:
        expects_more = len(self._waiting) > before or len(self._waiting) < self._last_size // 2
        if expects_more and lulls < _MOST_LULLS:
            asyncio.get_running_loop().call_later(_LULL, self._look, len(self._waiting), lulls + 1)
            return
        waiting, self._waiting = self._waiting, []
        self._last_size = len(waiting)
        for each in waiting:
            if not each.done():
                each.set_result(None)
