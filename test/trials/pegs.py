"""Has the simulated operator press each of the factory's pegs into a hole, at the force limit."""

import argparse
from pathlib import Path

from runs import run_once, table

PEG_8, HOLE_8 = "factory_round_peg_8mm_loose.obj", "factory_round_hole_8mm_subdiv_3x.obj"
PEG_16 = "factory_round_peg_16mm_loose.stl"
PAIRS = {
    "8": (PEG_8, HOLE_8),
    "12": (
        "factory_rectangular_peg_12mm_loose_subdiv_3x.stl",
        "factory_rectangular_hole_12mm_subdiv_3x.stl",
    ),
    "16": (PEG_16, "factory_round_hole_16mm_subdiv_3x.stl"),
    "tray": (PEG_8, "industreal_tray_insert_round_peg_8mm.obj"),
    "16_in_8": (PEG_16, HOLE_8),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    arguments, rows = parser.parse_args(), []
    for name, (peg, hole) in PAIRS.items():
        files = [f"part.mesh={arguments.meshes / peg}", f"fixture.mesh={arguments.meshes / hole}"]
        runs = [
            run_once(arguments.folder / f"{name}-{seed}", "peg_in_hole", seed, [*files, "push=12"])
            for seed in range(1000, 1000 + arguments.runs)
        ]
        inserted, depths, forces = (
            [run["metrics"][key] for run in runs]
            for key in ("inserted", "penetration_max_m", "part_force_max_n")
        )
        rows.append([name, sum(inserted), 1000 * max(depths), min(forces)])
    table(["Peg", "Inserted", "Deepest, mm", "Least peak force, N"], rows)


if __name__ == "__main__":
    main()
