from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.routine import describe_log, room_probabilities
from tandem_core.scenario.person import Routine
from tandem_core.sensor_log import is_sensor_log, read_sensor_log

ROOMS = ["living_room", "kitchen", "bedroom", "bathroom", "hall"]
DAY = [
    ("2024-03-13 23:00", "2024-03-14 07:00", "Bedroom"),
    ("2024-03-14 07:15", "2024-03-14 07:20", "KITCHEN"),
    ("2024-03-14 08:00", "2024-03-14 12:00", "Living"),
    ("2024-03-14 10:00", "2024-03-14 10:15", "Bathroom"),
    ("2024-03-14 12:00", "2024-03-14 12:01", "Entrance"),
    ("2024-03-14 16:00", "2024-03-14 16:01", "Entrance"),
    ("2024-03-14 16:04", "2024-03-14 16:30", "Kitchen"),
    ("2024-03-14 18:00", "2024-03-14 17:00", "Living"),
]


def write_log(folder, rows=DAY, header=("Start time", "End time", "Place"), separator=","):
    path = folder / "log.csv"
    path.write_text("\n".join(separator.join(row) for row in [header, *rows]))
    return path


def likely(routine, hour):
    return {room: p for room, p in room_probabilities(routine, ROOMS, hour).items() if p}


@pytest.mark.parametrize(
    ("hour", "expected"),
    [
        (8, {"kitchen": 0.75, "hall": 0.25}),
        (22.4, {"kitchen": 0.75, "hall": 0.25}),
        (22.5, {"bedroom": 1}),
        (3, {"bedroom": 1}),
        (27, {"bedroom": 1}),
    ],
)
def test_typed_weights_hold_until_the_next_time_and_past_midnight(hour, expected):
    routine = Routine(rooms={"22:30": {"bedroom": 9}, "8:00": {"kitchen": 3, "hall": 1}})
    assert likely(routine, hour) == pytest.approx(expected)


@pytest.mark.parametrize("routine", [Routine(), Routine(rooms={"00:00": {"hall": 0}})])
def test_a_routine_that_says_nothing_makes_rooms_equal(routine):
    assert likely(routine, 12) == dict.fromkeys(ROOMS, 0.2)


@pytest.mark.parametrize(
    ("hour", "expected"),
    [
        (0, {"bedroom": 1}),
        (7.5, {"bedroom": 0.25, "kitchen": 0.75}),  # stays where last noticed
        (10, {"living_room": 0.75, "bathroom": 0.25}),  # the newer row wins while it lasts
        (16, {"hall": 4 / 30, "kitchen": 26 / 30}),  # out until 16:00
    ],
)
def test_a_log_gives_the_share_of_time_at_home_in_each_room(tmp_path, hour, expected):
    assert likely(Routine(log=write_log(tmp_path)), hour) == pytest.approx(expected)


def test_the_whole_day_stands_in_for_an_hour_that_was_always_spent_out(tmp_path):
    assert likely(Routine(log=write_log(tmp_path)), 14)["bedroom"] == pytest.approx(495 / 811)


def test_check_counts_rows_that_end_before_they_start(tmp_path):
    rooms = ["Bathroom", "Bedroom", "Entrance", "KITCHEN", "Living"]
    assert describe_log(write_log(tmp_path)) == {"rooms": rooms, "days": 2, "skipped_rows": 1}


def test_room_names_rename_and_drop(tmp_path):
    log = write_log(tmp_path, [(*DAY[2][:2], "Den"), (*DAY[3][:2], "Garage")])
    with pytest.raises(InputError, match=r"log.csv:2: 'Den' matches no room.*room_names"):
        likely(Routine(log=log, room_names={"Garage": None}), 10)
    with pytest.raises(InputError, match="did you mean 'hall'"):
        likely(Routine(log=log, room_names={"Den": "hal", "Garage": None}), 10)
    assert likely(Routine(log=log, room_names={"den": "hall", "Garage": None}), 10) == {"hall": 1}


def test_activities_stand_for_rooms(tmp_path):
    rows = [(*DAY[0][:2], "Sleeping"), ("2024-03-14 07:00", "2024-03-14 09:00", "Leaving")]
    log = write_log(tmp_path, rows, ("Start", "End", "Activity"))
    assert likely(Routine(log=log), 7) == {"bedroom": 1}


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    start=st.datetimes(datetime(2001, 1, 1), datetime(2060, 1, 1)),
    form=st.sampled_from(
        [
            "%Y-%m-%d %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S.000+01:00",
            "%Y/%m/%d %H:%M:%S",
            "%d/%m/%Y %H:%M:%S",
            "%d.%m.%y %H:%M:%S",
            "%m/%d/%Y %I:%M:%S %p",
            "%d-%b-%Y %H:%M:%S",
            "%B %d %Y %H:%M:%S",
        ]
    ),
    separator=st.sampled_from([",", ";", "\t", "\t\t ", "   ", " "]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_log_reads_the_same_however_it_is_saved(
    tmp_path_factory, start, form, separator, encoding
):
    # The second row is on a day above 12, which settles the order of day and month.
    first = start.replace(microsecond=0)
    times = [first, first + timedelta(hours=1), *[datetime(2061, 3, 25, 12, 30)] * 2]
    rows = [
        ["My home"],
        [],
        ["Start time", "End time", "Room"],
        [times[0].strftime(form), times[1].strftime(form), "Küche"],
        ["", "", ""],
        [times[2].strftime(form), times[3].strftime(form), "Hall"],
    ]
    path = tmp_path_factory.getbasetemp() / "saved log.CSV"
    path.write_bytes("\r\n".join(separator.join(row) for row in rows).encode(encoding))
    entries = [(row.start, row.end, row.label) for row in read_sensor_log(path).entries]
    assert entries == [(*times[:2], "Küche"), (*times[2:], "Hall")]


def test_a_quoted_value_may_span_lines(tmp_path):
    log = write_log(tmp_path, [(*DAY[2][:2], '"Living\nroom"')])
    assert likely(Routine(log=log), 9) == {"living_room": 1}


def test_dates_may_have_a_column_of_their_own(tmp_path):
    log = write_log(tmp_path, [("2024-03-14", "07:15", "Hall")], ("Date", "Time", "Room"))
    assert read_sensor_log(log).entries[0].start == datetime(2024, 3, 14, 7, 15)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("01/02/2024 07:00", "01/02/2024 08:00", "Hall")], ":2: .* day first or month first"),
        ([DAY[0], ("2024-02-30 07:00", "2024-03-01 08:00", "Hall")], ":3: '2024-02-30 07:00'"),
        ([("2024-03-14", "2024-03-15", "Hall")], ":2: .* not a date and time"),
        ([(*DAY[0], "extra")], ":2: this row has 4 values"),
        ([(*DAY[0][:2], '"Hall'), DAY[1]], ":2: check the quotes"),
        ([DAY[-1]], ":1: no row"),
    ],
)
def test_a_bad_log_is_refused_with_line_and_cause(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_sensor_log(write_log(tmp_path, rows))


def test_a_table_without_the_columns_is_no_log(tmp_path):
    path = write_log(tmp_path, header=("a", "b", "c"))
    assert not is_sensor_log(path.read_text())
    with pytest.raises(InputError, match="no header row"):
        read_sensor_log(path)


@pytest.mark.parametrize(("name", "skipped"), [("Sensors", 0), ("ADLs", 3)])
def test_a_real_log_fits_the_flat(shared_data, name, skipped):
    path = shared_data / "routines" / f"OrdonezA_{name}.txt"
    assert describe_log(path)["skipped_rows"] == skipped
    assert likely(Routine(log=path), 5)["bedroom"] > 0.9
