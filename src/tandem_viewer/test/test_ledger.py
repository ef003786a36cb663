"""Records as they stand at a time."""

from hypothesis import given
from hypothesis import strategies as st

from tandem_evaluation.records import Utterance, ZoneChange
from tandem_viewer.ledger import LIVE_ROWS, Ledger

CHANGES = st.builds(
    ZoneChange, st.integers(0, 9), st.sampled_from("abc"), st.text("xy", max_size=2)
)


@given(st.lists(CHANGES), st.integers(-1, 10))
def test_the_last_word_up_to_a_time_counts(changes, time):
    ledger, expected = Ledger(whole=True), {}
    for change in sorted(changes, key=lambda it: it.time):
        ledger.add(change)
        expected |= {change.name: change} if change.time <= time else {}
    assert ledger.current(ZoneChange, time) == expected


def test_a_live_run_forgets_old_rows_but_no_subject():
    ledger, first = Ledger(whole=False), ZoneChange(0, "first", "[]")
    ledger.add(first)
    for time in range(3 * LIVE_ROWS):
        ledger.add(ZoneChange(time, "busy", "[]"))
    assert len(ledger.table(ZoneChange)) <= 2 * LIVE_ROWS
    assert ledger.current(ZoneChange, 0)["first"] == first
    assert ledger.recent(Utterance, 0, 5) == []
