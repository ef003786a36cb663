"""Takes the pictures of docs/gallery.md: screenshots.py FOLDER [SCENARIO...]"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "test" / "programs"))

from page_client import Page, chromium  # noqa: E402


@dataclass
class Shot:
    """A live run is paused once `when` holds; a replay is put at the time `when`."""

    when: str | float
    tab: str
    flags: tuple = ()
    layers: tuple = ()


SHOTS = {
    "wing": Shot("state.time > 23", "Trees"),
    "apartment": Shot(
        "state.alerts.length",
        "Care",
        ("--seed=3", "--set=time_of_day=12:00", "--set=people.resident.fall.probability=1",
         "--set=people.resident.room=living_room", "--set=robots.robot.search.care_time=600"),
        ("Lidar",),
    ),
    "floorplan": Shot("state.time > 12", "Plots", layers=("Lidar", "Map")),
    "workbench": Shot("state.time > 8", "Edit"),
    "kitting": Shot(12.0, "Run"),
    "assembly_line": Shot(14.0, "Plots"),
    "reach": Shot("state.time > 3", "Plots"),
    "toss": Shot(2.3, "Run"),
    "box": Shot(1.6, "Plots"),
    "grab": Shot(1.2, "Plots"),
    "free_toss": Shot(0.26, "Plots"),
    "peg_in_hole": Shot("state.cues?.forces.length && state.time > 3", "Plots", ("--speed=0.3",)),
    "nails": Shot(
        "state.parts.large_1 === 'snapped'"
        " && state.cues.shapes.some((it) => it.kind === 'ghost' && it.part !== 'large_1')",
        "Assembly",
        ("--set=sleeves=true", "--speed=0.5"),
    ),
    "letters": Shot("state.time > 7", "Assembly", ("--speed=0.5",)),
}  # fmt: skip


def take(browser, name, shot, folder, work):
    is_live = isinstance(shot.when, str)
    command = [ROOT / "tandem", "run", name, "--out", f"runs/{name}", *shot.flags]
    if not is_live:
        subprocess.run(command, cwd=work, capture_output=True, check=False)
    command = [*command, "--view"] if is_live else [ROOT / "tandem", "replay", f"runs/{name}"]
    with subprocess.Popen(
        command, cwd=work, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            found = filter(None, (re.search(r"at (http\S+)", line) for line in process.stderr))
            page = Page(browser, next(found)[1], {"width": 1366, "height": 768}).ready()
            for layer in shot.layers:
                page.press(layer)
            if is_live:
                page.until(shot.when)
                page.pause()
            else:
                page.field("Time").fill(f"{shot.when:g}")
            page.press(shot.tab, "tab")
            if shot.tab == "Edit":
                page.choose("Selected", "bench")
            page.tab.mouse.move(0, 0)
            page.tab.wait_for_timeout(3000)
            page.tab.screenshot(path=folder / f"{name}.jpg", quality=82)
            if name == "wing":
                page.press("Edit…")
                page.tab.get_by_role("treeitem").filter(has_text="nobody free").first.click()
                page.tab.screenshot(path=folder / "tree_editor.jpg", quality=82)
            print(name, *page.complaints, flush=True)
            page.tab.close()
        finally:
            process.terminate()


if __name__ == "__main__":
    with chromium() as browser, tempfile.TemporaryDirectory() as work:
        for name in sys.argv[2:] or SHOTS:
            take(browser, name, SHOTS[name], Path(sys.argv[1]), work)
