"""How likely a person is to be in each room at a time of day."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.scenario.person import Routine
from tandem_core.scenario.values import hours
from tandem_core.sensor_log import Entry, SensorLog, read_sensor_log

_MINUTES = 24 * 60
# A longer silence means that the logger was off.
_LONGEST_SILENCE = timedelta(hours=12)
# A longer silence after the front door means that the resident went out.
_LONGEST_AT_THE_DOOR = timedelta(minutes=5)
_FRONT_DOOR = ("entrance", "entry", "maindoor", "frontdoor")
_AWAY = ("leaving", "leave", "leavehome", "leavehouse", "away", "out", "outside")
_SAME_ROOM = (
    ("livingroom", "living", "lounge", "sittingroom"),
    ("hall", "hallway", "corridor", "foyer", *_FRONT_DOOR),
    ("bathroom", "bath", "toilet", "wc", "restroom"),
    ("bedroom", "bed"),
    ("diningroom", "dining"),
)
_ACTIVITIES = {
    "bathroom": r"toilet|shower|groom|bath|brush",
    "bedroom": r"sleep|^nap|bed$|dress",
    "kitchen": r"breakfast|lunch|dinner|snack|cook|meal|^eat|drink|dishes",
    "living_room": r"sparetime|tv$|relax|^read",
}


def room_probabilities(routine: Routine, rooms: Sequence[str], hour: float) -> dict[str, float]:
    """The probability of each of the world's `rooms`, given that the person is at home.

    `hour` counts from midnight. A routine that says nothing makes all rooms equally likely.
    """
    if routine.log is not None:
        weights = _learned_weights(routine.log, routine.room_names, rooms, hour % 24)
    else:
        weights = _typed_weights(routine, rooms, hour % 24)
    largest = max(weights, default=0.0)
    # Scaled first, so that huge weights cannot overflow in the sum.
    shares = [weight / largest if largest > 0 else 1.0 for weight in weights]
    return {room: share / sum(shares) for room, share in zip(rooms, shares, strict=True)}


def describe_log(path: Path) -> dict[str, object]:
    """What `check` says about a log."""
    log = read_sensor_log(path)
    places = {_place(log, label) for label in log.labels() if _plain(label) not in _AWAY}
    return {"rooms": sorted(places), "days": log.days, "skipped_rows": log.skipped_rows}


def _typed_weights(routine: Routine, rooms: Sequence[str], hour: float) -> list[float]:
    if not routine.rooms:
        return [0.0] * len(rooms)
    begun = [time for time in routine.rooms if hours(time) <= hour]
    # Before the day's first time, the last one of the evening before still holds.
    weights = routine.rooms[max(begun or routine.rooms, key=hours)]
    return [weights.get(room, 0.0) for room in rooms]


def _learned_weights(
    path: Path, room_names: Mapping[str, str | None], rooms: Sequence[str], hour: float
) -> list[float]:
    """Time spent in each room within half an hour of `hour`, over all days of the log."""
    log, seconds = _learn(path, path.stat().st_mtime_ns if path.exists() else 0)
    by_room = np.zeros((len(rooms), _MINUTES))
    for label, room in _match_rooms(log, room_names, rooms).items():
        by_room[rooms.index(room)] += seconds[label]
    window = np.arange(round(hour * 60) - 30, round(hour * 60) + 30) % _MINUTES
    # At an hour when the resident was never at home, the whole day stands in.
    weights = (by_room[:, window] if by_room[:, window].any() else by_room).sum(axis=1)
    return [float(weight) for weight in weights]


@lru_cache(maxsize=8)
def _learn(path: Path, _modified: int) -> tuple[SensorLog, dict[str, Array]]:
    """A log, and for each of its labels the seconds spent there in each minute of the day."""
    log = read_sensor_log(path)
    seconds = {label: np.zeros(_MINUTES) for label in log.labels()}
    for label, start, end in _stays(log.entries):
        _add_stay(seconds[label], start, end)
    return log, seconds


def _stays(entries: Sequence[Entry]) -> Iterator[tuple[str, datetime, datetime]]:
    """Where the resident was: at the newest row still going on, else where last noticed."""
    going_on: list[Entry] = []
    for entry, following in zip(entries, [*entries[1:], None], strict=True):
        going_on.append(entry)
        until = following.start if following else max(row.end for row in going_on)
        now, label = entry.start, entry.label
        while going_on and now < until:
            newest = going_on[-1]
            if newest.end > now:
                label, end = newest.label, min(newest.end, until)
                yield label, now, end
                now = end
            if newest.end <= now:
                going_on.pop()
        longest = _LONGEST_AT_THE_DOOR if _plain(label) in _FRONT_DOOR else _LONGEST_SILENCE
        if now < until and until - now <= longest:
            yield label, now, until


def _add_stay(seconds_by_minute: Array, start: datetime, end: datetime) -> None:
    days, rest = divmod((end - start).total_seconds(), 86_400)
    if days:
        seconds_by_minute += 60 * days
    begin = start.hour * 3600 + start.minute * 60 + start.second
    minutes = np.arange(begin // 60, int(begin + rest) // 60 + 1)
    overlap = np.minimum(60 * minutes + 60, begin + rest) - np.maximum(60 * minutes, begin)
    np.add.at(seconds_by_minute, minutes % _MINUTES, overlap)


def _match_rooms(
    log: SensorLog, room_names: Mapping[str, str | None], rooms: Sequence[str]
) -> dict[str, str]:
    """The world's room for each label of the log, without those that are dropped."""
    given = {_plain(name): room for name, room in room_names.items()}
    matched = {}
    for label, line in log.labels().items():
        place = _place(log, label)
        key = next((name for name in (_plain(label), _plain(place)) if name in given), None)
        if key is not None:
            room = given[key]
            if room is not None and room not in rooms:
                cause = f"routine.room_names: there is no room '{room}'; {suggestion(room, rooms)}"
                raise InputError(cause, log.path, line)
        else:
            room = _room_called(place, rooms)
            if room is None and _plain(label) not in _AWAY:
                cause = (
                    f"'{label}' matches no room of the world; set routine.room_names.{label} "
                    f"to a room, or to null to drop it; {suggestion(place, rooms)}"
                )
                raise InputError(cause, log.path, line)
        if room is not None:
            matched[label] = room
    return matched


def _place(log: SensorLog, label: str) -> str:
    """The room that a label stands for; an activity that we do not know stands for itself."""
    if log.of_activities:
        for room, pattern in _ACTIVITIES.items():
            if re.search(pattern, _plain(label)):
                return room
    return label


def _room_called(place: str, rooms: Sequence[str]) -> str | None:
    by_name = {_plain(room): room for room in rooms}
    name = _plain(place)
    synonyms = next((names for names in _SAME_ROOM if name in names), ())
    return next((by_name[other] for other in (name, *synonyms) if other in by_name), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFC", name).casefold())
