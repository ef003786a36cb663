"""python -m tandem_human.training CLIPS SEGMENTS OUT"""

import argparse
import sys
from pathlib import Path

from tandem_core.errors import InputError
from tandem_human.training import train


def main() -> int:
    parser = argparse.ArgumentParser("python -m tandem_human.training")
    parser.add_argument("clips", type=Path, help="the folder of BVH files")
    parser.add_argument("segments", type=Path, help="the YAML list of what to learn from")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    given = parser.parse_args()
    try:
        model = train(given.clips, given.segments, given.out)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    slowest, fastest = model.gait_speeds
    print(f"Wrote {given.out}, from walks of {slowest:.2f} to {fastest:.2f} m/s.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
