"""Seeded damage to a file, of the kinds that find faults in parsers."""

import re

_PIECE = re.compile(rb"-?\d[\d.]*|\w+|\s+|.", re.DOTALL)
_ODD_WORDS = [
    *b"0 -1 0.5 1e308 -1e308 1e999 1e-320 nan inf .nan 4294967296 null true [] {} () ''".split(),
    *b"""( ) [ ] { } < > " ' , ; : - # * & ? $ \\ / = . "" \\ud800""".split(),
    *(b"", b" ", b"\t", b"\n", b"\0", b"\xff", b"9" * 5000, "²".encode(), "٣".encode()),
]
_ODD_INTEGERS = (b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x7f\xff\xff\xff")


def damaged(data, random):
    for _ in range(random.choice((1, 1, 2, 3))):
        ways = (_bytes, _bytes, _cut) if b"\0" in data else (_word, _word, _number, _line, _cut)
        data = random.choice(ways)(data or b" ", random)
    return data


def _word(data, random):
    pieces = _PIECE.findall(data)
    at = random.randrange(len(pieces))
    pieces[at : at + random.choice((0, 1, 1, 3))] = [
        random.choice(random.choice((pieces, _ODD_WORDS)))
    ]
    return b"".join(pieces)


def _number(data, random):
    if not (numbers := list(re.finditer(rb"-?\d[\d.]*", data))):
        return data
    start, end = random.choice(numbers).span()
    return data[:start] + random.choice(_ODD_WORDS) + data[end:]


def _line(data, random):
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    lines[at : at + random.choice((0, 1))] = random.choices(lines, k=random.choice((0, 1)))
    return b"\n".join(lines)


def _bytes(data, random):
    """Headers and tables of contents are at either end."""
    at = random.randrange(min(len(data), random.choice((100, 3000, len(data)))))
    at = random.choice((at, len(data) - 1 - at))
    new = random.choice((random.randbytes(1), random.choice(_ODD_INTEGERS)))
    return data[:at] + new + data[at + len(new) :]


def _cut(data, random):
    return data[: random.randrange(len(data))] if random.random() < 0.3 else data
