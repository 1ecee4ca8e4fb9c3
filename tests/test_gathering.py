import asyncio

from evalproc.support.gathering import Gathering


async def test_those_who_join_go_on_together_and_a_leaver_holds_nobody_up():
    gathering = Gathering()
    first, leaver, last = gathering.join(), gathering.join(), gathering.join()
    leaver.cancel()
    assert not first.done()
    await first
    assert last.done()
    await gathering.join()


async def test_an_endless_stream_of_joiners_does_not_hold_the_first_for_ever():
    gathering = Gathering()
    first = gathering.join()
    while not first.done():
        gathering.join()
        await asyncio.sleep(0)
    assert not gathering.join().done()
