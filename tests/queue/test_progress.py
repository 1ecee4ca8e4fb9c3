from hypothesis import given
from hypothesis import strategies as st

from evalproc.queue.kafka.progress import MAX_METADATA, Progress


def reading(offsets, finished=()):
    progress = Progress()
    assert all(map(progress.admit, offsets))
    for offset in finished:
        progress.finish(offset)
    return progress


def handed_over(progress):
    return Progress.restore(progress.commit_point, progress.metadata())


def test_the_commit_stops_at_the_lowest_unfinished_offset_across_gaps():
    progress = reading([3, 4, 9], finished=[4, 9])
    assert progress.commit_point == 3
    progress.finish(3)
    assert progress.commit_point == 10


@given(st.dictionaries(st.integers(0, 500), st.booleans()), st.text(max_size=100))
def test_the_next_owner_repeats_exactly_the_unfinished(finished, note):
    offsets = sorted(finished)
    progress = reading(offsets, filter(finished.get, offsets))
    progress.note = note
    successor = handed_over(progress)
    assert successor.note == note
    assert list(filter(successor.admit, offsets)) == [offset for offset in offsets if not finished[offset]]
    assert successor.admit(501)


def test_a_list_too_long_for_the_broker_gives_repeats_and_no_loss():
    progress = reading(range(100_000), finished=(offset for offset in range(100_000) if offset % 20))
    progress.note = "kept"
    assert len(progress.metadata()) <= MAX_METADATA
    successor = handed_over(progress)
    again = set(filter(successor.admit, range(100_000)))
    assert again >= set(range(0, 100_000, 20))
    assert 1 not in again
    assert successor.note == "kept"


def test_metadata_of_format_1_and_of_other_tools_is_read():
    stored = Progress.restore(10, '{"note":"n","steps":[2,3]}')
    assert (stored.note, list(filter(stored.admit, range(10, 17)))) == ("n", [10, 12, 15, 16])
    assert Progress.restore(10, "reset by hand").commit_point == 10
    assert Progress.restore(-1, "").commit_point == 0


def test_only_unfinished_and_unread_offsets_count_as_lost():
    progress = handed_over(reading(range(10), finished=range(2, 10)))
    assert progress.write_off(0, 15) == 2 + 5
    assert (progress.commit_point, progress.backlog(20)) == (15, 5)


def test_a_message_in_hand_is_not_lost_when_the_broker_drops_it():
    progress = reading(range(3))
    assert progress.write_off(3, 5) == 2
    assert progress.commit_point == 0


def test_a_commit_made_for_an_earlier_topic_of_the_name_is_ignored():
    progress = Progress.restore(-1, "", "old")
    for offset in range(10):
        progress.admit(offset)
    progress.finish(0)
    commit = progress.commit_point, progress.metadata()
    assert [Progress.restore(*commit, topic).commit_point for topic in ("old", "", "new")] == [1, 1, 0]
    assert Progress.restore(*commit, "new").backlog(4) == 4
