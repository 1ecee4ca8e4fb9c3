import psutil

from tests.support.spans import request, span


def test_a_receiver_lets_go_of_the_requests_that_it_has_answered(services):
    service = services.start(role="receiver")
    process, large = psutil.Process(service.process.pid), request([span(attributes={"padding": "x" * 2**22})])
    sizes = []
    for _ in range(60):
        service.send(large)
        sizes.append(process.memory_info().rss)
    assert max(sizes) - sizes[0] < 16 * large.ByteSize()  # the allocator alone keeps room for up to about ten
