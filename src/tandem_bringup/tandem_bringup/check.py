"""The check command: find out what kind of file it is, and say what its reader understood."""

import os.path
import re
from collections.abc import Callable
from pathlib import Path
from typing import cast

import numpy as np

from tandem_bringup.loading import load_runnable
from tandem_bringup.nodes import describe_nodes
from tandem_bringup.progress import output_to_stderr
from tandem_core.body_regions import read_body_regions
from tandem_core.csv_file import header_line
from tandem_core.errors import InputError, suggestion
from tandem_core.number_table import LIMIT_BYTES as TABLE_BYTES
from tandem_core.routine import describe_log
from tandem_core.scenario.attributes import attributes_of
from tandem_core.scenario.catalogue import built_in_models, built_in_scenarios, built_in_studies
from tandem_core.scenario.loader import is_model_file, model_levels
from tandem_core.sensor_log import LIMIT_BYTES, is_sensor_log
from tandem_core.substances import SUBSTANCES
from tandem_core.text_file import read_text
from tandem_core.yaml_file import read_yaml
from tandem_geometry.cad.layout import lay_out, notes_on_parts
from tandem_geometry.cad.part_file import ENDINGS as PART_ENDINGS
from tandem_geometry.cad.part_file import read_part
from tandem_geometry.map_file import IMAGE_ENDINGS, read_map
from tandem_geometry.mesh_file import read_mesh
from tandem_geometry.scenario_checks import load_checked_model
from tandem_geometry.urdf_file import read_urdf
from tandem_rdf.syntax import ENDINGS as RDF_ENDINGS

Description = dict[str, object]

MAP_KEYS = {"image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"}
KNOWN = (
    "scenarios, studies, models and ROS maps (.yaml), motion capture (.bvh), motion models (.npz), "
    "robots (.urdf, .xacro), behaviours (.ttl, .trig, .jsonld), planning tasks (.pddl), "
    "CAD parts (.stl, .obj, .gltf, .glb, .step), "
    "meshes (.dae, .ply, .off), sensor logs and trajectories (.csv, .txt), speech (.wav), "
    "motion generators (.json), saved states, runs and studies (.h5) and outside.jsonl"
)


def describe_file(
    name: str, mapping: Path | None = None, unit: str | None = None, material: str | None = None
) -> Description:
    """`kind`, and that kind's fields. `name` may also be a built-in name or a run's folder."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's raises for an unknown user
    if mapping is not None:
        return _motion(path, mapping)
    if path.suffix.lower() in PART_ENDINGS:
        return _mesh(path, unit, material)
    if unit is not None or material is not None:
        flag = "--unit" if unit is not None else "--material"
        raise InputError(f"{flag} is for a CAD part: {', '.join(PART_ENDINGS)}", path)
    if not os.path.isfile(path):  # noqa: PTH113 - Path's raises for an overlong name
        if name in built_in_models() and name not in built_in_scenarios() and not path.is_dir():
            return _model(built_in_models()[name])
        return _study(name) if name in built_in_studies() else _scenario(name)
    reader = _READERS.get(path.suffix.lower()) or _reader_by_content(path)
    return reader(path)


def as_text(description: Description) -> str:
    def shown(value: object) -> str:
        return (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)

    plain = (it for it in description.items() if it[0] not in ("attributes", "warnings"))
    lines = [f"{key}: {shown(value)}" for key, value in plain]
    lines += [f"warning: {it}" for it in cast(list[str], description.get("warnings", []))]
    for it in cast(list[Description], description.get("attributes", [])):
        value = f"{it['value']} {it['unit']}".strip()
        lines.append(f"  {it['name']}: {value} ({it['type']}) {it['description']}".rstrip())
    return "\n".join(lines)


def _reader_by_content(path: Path) -> Callable[[Path], Description]:
    text = read_text(path, LIMIT_BYTES)
    start = text[:10_000].lstrip()
    if start.upper().startswith("HIERARCHY"):
        return _motion
    if start.startswith("<") and "<robot" in start:
        return _robot
    if "<rdf:RDF" in start or re.search(r"^\s*(@prefix|PREFIX)\s", start, re.MULTILINE):
        return _behaviours
    if re.search(r"^\s*\(\s*define\b", start, re.MULTILINE | re.IGNORECASE):
        return _pddl
    if is_sensor_log(text):
        return _routine
    if re.search(r"^(format_version|extends|world|robots|image|scenario):", start, re.MULTILINE):
        return _yaml
    raise InputError(f"is no kind of file that Tandem reads; those are {KNOWN}", path)


def _yaml(path: Path) -> Description:
    content = read_yaml(path).value
    # Two of a map's keys, so that a map with one misspelt is still explained as a map.
    if isinstance(content, dict) and ("image" in content or len(MAP_KEYS & content.keys()) >= 2):
        return _map(path)
    if isinstance(content, dict) and {"scenario", "vary", "seeds"} & content.keys():
        return _study(path)
    if isinstance(content, dict) and "regions" in content:
        return {"kind": "body_regions", "regions": list(read_body_regions(path).regions)}
    if is_model_file(path):
        return _model(path)
    if isinstance(content, dict) and content.get("format") and "arms" in content:
        from tandem_manipulation.impacts.learned_flow import read_flows

        return {"kind": "motion_generator", "arms": list(read_flows(path))}
    return _scenario(path)


def _model(path: Path) -> Description:
    kind, model = load_checked_model(path)
    found: Description = {"kind": "model", "model_of": kind}
    if kind in ("object", "arm", "tool"):
        found |= {"levels": model_levels(path), "attributes": list(attributes_of(model))}
    return found


def _table(path: Path) -> Description:
    from tandem_studies.identification.tosses import POSE

    is_tosses = header_line(read_text(path, TABLE_BYTES), POSE[3:], least=2) is not None
    return (_tosses if is_tosses else _routine)(path)


def _tosses(path: Path) -> Description:
    from tandem_studies.identification.tosses import USUAL_RATE, read_tosses

    tosses = read_tosses(path, USUAL_RATE, None)
    return {
        "kind": "trajectories",
        "tosses": len(tosses),
        "samples": sum(len(it.poses) for it in tosses),
        "seconds": round(sum(it.period * (len(it.poses) - 1) for it in tosses), 3),
        "highest_m": max(float(it.poses[:, 2].max()) for it in tosses),
    }


def _stored(path: Path) -> Description:
    from tandem_core.hdf5_file import open_hdf5, reading
    from tandem_evaluation import layout
    from tandem_evaluation.recording import Recording
    from tandem_sim.saved_state import describe_state
    from tandem_studies import results, study_h5

    with reading(path):
        with open_hdf5(path) as file:
            kind = file.attrs.get("format")
        if kind == layout.FORMAT:
            with Recording(path) as run:
                return {"kind": "recording", "ticks": len(run.times), "time_s": run.sim_seconds}
        if kind == study_h5.FORMAT:
            with results.Results(path) as study:
                return {"kind": "study_results", "runs": len(study), "metrics": study.metrics}
    return {"kind": "state", **describe_state(path)}


def _surface(path: Path) -> Description:
    mesh = read_mesh(path)
    return {"kind": "surface", "triangles": len(mesh.faces), "size_m": mesh.extents.tolist()}


def _sound(path: Path) -> Description:
    from tandem_haptics.wav_file import LOWEST_RATE, read_wav

    return {"kind": "sound", "seconds": len(read_wav(path, LOWEST_RATE)) / LOWEST_RATE}


def _outside(path: Path) -> Description:
    from tandem_web.journal import read_journal

    return {"kind": "outside", "entries": len(read_journal(path))}


def _scenario(name_or_path: str | Path) -> Description:
    scenario = load_runnable(name_or_path)
    for person in scenario.people.values():
        if person.motion is not None:
            _motion_model(person.motion)
    parts = {"parts": list(lay_out(scenario)), "notes": notes_on_parts(scenario)}
    return {
        "kind": "scenario",
        "name": scenario.name,
        "seed": scenario.seed,
        "duration_s": scenario.duration,
        "rooms": list(scenario.world.rooms),
        "objects": list(scenario.world.objects),
        "robots": list(scenario.robots),
        "arms": list(scenario.arms),
        "people": list(scenario.people_present()),
        "agents": list(scenario.agents),
        "nodes": [node.label for node in describe_nodes(scenario)],
        **(parts if scenario.assembly else {}),
    }


def _study(path: Path | str) -> Description:
    from tandem_bringup.studies.command import describe_study

    return {"kind": "study", **describe_study(path)}


def _map(path: Path) -> Description:
    grid = read_map(path)
    return {
        "kind": "map",
        "width": grid.width,
        "height": grid.height,
        "resolution_m": grid.resolution,
        "free": int(grid.free.sum()),
        "occupied": int(grid.occupied.sum()),
        "unknown": int(grid.unknown.sum()),
    }


def _motion(path: Path, mapping: Path | None = None) -> Description:
    from tandem_human.mocap.summary import motion_summary

    return {"kind": "motion", **motion_summary(path, mapping)}


def _motion_model(path: Path) -> Description:
    from tandem_human.motion.model import load_model

    model = load_model(path)
    speeds = model.gait_speeds.round(2).tolist()
    return {"kind": "motion_model", "walks_m_s": speeds, "primitives": list(model.primitives)}


def _robot(path: Path) -> Description:
    urdf = read_urdf(path)
    movable = urdf.movable_joints()
    return {
        "kind": "robot",
        "movable_joints": [joint.name for joint in movable],
        "mimic_joints": [joint.name for joint in movable if joint.mimics],
        "links": list(urdf.links),
    }


def _mesh(path: Path, unit: str | None, material: str | None) -> Description:
    if material is not None and material not in SUBSTANCES:
        raise InputError(f"there is no material {material!r}; {suggestion(material, SUBSTANCES)}")
    with output_to_stderr():
        part = read_part(path, unit)
    weighed: Description = {}
    if material is not None:
        mass = SUBSTANCES[material].density * part.volume
        weighed = {"mass_kg": mass, "inertia_kg_m2": (mass * part.inertia.tensor).tolist()}
    return {
        "kind": "mesh",
        "triangles": part.triangles,
        "watertight": part.watertight,
        "unit": part.unit,
        "unit_from": part.unit_from,
        "size_m": np.ptp(part.vertices, axis=0).round(9).tolist(),
        "volume_m3": part.volume,
        "center_of_mass_m": part.inertia.center.tolist(),
        "inertia_per_kg_m2": part.inertia.tensor.tolist(),
        **weighed,
        "warnings": part.warnings,
    }


def _routine(path: Path) -> Description:
    return {"kind": "routine", **describe_log(path)}


def _behaviours(path: Path) -> Description:
    from tandem_agents.ajan.checks import describe_behaviours

    return {"kind": "behaviours", **describe_behaviours(path)}


def _pddl(path: Path) -> Description:
    from tandem_bringup.task_plans import describe_pddl

    return {"kind": "pddl", **describe_pddl(path)}


_READERS: dict[str, Callable[[Path], Description]] = {
    **dict.fromkeys((".yaml", ".yml", ".json"), _yaml),
    **dict.fromkeys(IMAGE_ENDINGS, _map),
    **dict.fromkeys((".csv", ".tsv"), _table),
    **dict.fromkeys((".urdf", ".xacro"), _robot),
    **dict.fromkeys(RDF_ENDINGS, _behaviours),
    **dict.fromkeys((".dae", ".ply", ".off"), _surface),
    ".h5": _stored,
    ".wav": _sound,
    ".jsonl": _outside,
    ".pddl": _pddl,
    ".bvh": _motion,
    ".npz": _motion_model,
}
