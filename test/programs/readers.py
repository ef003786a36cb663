"""Every reader of the user's files, with a small clean sample that it reads."""

import io
import shutil
from dataclasses import fields, is_dataclass
from pathlib import Path

import h5py
import numpy as np
import trimesh
from PIL import Image
from pydantic import BaseModel
from pyoxigraph import NamedNode
from scipy.io import wavfile

from tandem_agents.ajan.checks import describe_behaviours
from tandem_agents.ajan.library import Library
from tandem_agents.planning.pddl import read_task
from tandem_agents.rml.description import read_mapping as read_rml
from tandem_agents.rml.mapper import apply_mapping
from tandem_core.body_regions import read_body_regions
from tandem_core.errors import InputError
from tandem_core.resources import resource
from tandem_core.scenario.loader import load_model, load_scenario
from tandem_core.sensor_log import read_sensor_log
from tandem_core.text_file import read_bytes, read_text
from tandem_geometry.cad.part_file import read_part
from tandem_geometry.map_file import read_map
from tandem_geometry.mesh_file import read_mesh
from tandem_geometry.urdf_file import read_urdf
from tandem_haptics.wav_file import read_wav
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.namings import read_mapping
from tandem_human.mocap.summary import motion_summary
from tandem_human.motion import model as motion_model
from tandem_human.training.segment_list import read_segments
from tandem_manipulation.impacts.learned_flow import read_flows
from tandem_rdf.sparql.query import read_query
from tandem_rdf.sparql.update import read_update
from tandem_sim.saved_state import describe_state
from tandem_studies.identification.tosses import read_tosses
from tandem_studies.plan.recorded import read_recorded
from tandem_studies.plan.study_file import read_study
from tandem_studies.results import Results
from tandem_studies.rows import Header
from tandem_studies.study_h5 import write_study_h5
from tandem_web.journal import read_journal

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "test/data/samples"
# Where a value came from, and how it was spelled.
_OF_THE_FILE = ("path", "file", "line", "lines", "text")


def _scenario(path):
    return load_scenario(path).model_dump(exclude={"name"})


def _study(path):
    study = read_study(path)
    return study.runs, study.description, study.metrics, study.varied


def _image(path):
    keys = (SAMPLES / "map.yaml").read_text().replace("map.pgm", f'"{path.name}"')
    path.with_name("image.yaml").write_text(keys)
    return read_map(path.with_name("image.yaml")).cells


def _mesh(path):
    mesh = read_mesh.__wrapped__(path)
    return np.round(mesh.vertices[mesh.faces], 6)


def _part(path):
    part = read_part(path)
    return part.unit, part.triangles, round(1e9 * part.volume, 1)


def _capture(path):
    return read_bvh(path), motion_summary(path, SAMPLES / "names.yaml")


def _mapped(mapping, source, name):
    maps = read_rml(Library([mapping]).graph, [NamedNode(f"urn:x:{name}")])
    documents = {it.source.name: read_bytes(source, 2**24) for it in maps}
    return sorted(map(str, apply_mapping(maps, documents)))


def _without_a_file(read):
    """For a reader of text or bytes, whose caller knows where they came from."""

    def read_file(path):
        try:
            return read(path)
        except InputError as error:
            raise InputError(error.cause, path, error.line) from None

    return read_file


def _source(name):
    return _without_a_file(lambda path: _mapped(SAMPLES / "mapping.ttl", path, name))


def _query(path):
    query = read_query(read_text(path, 2**24), ["at"])
    return query.form, " ".join(query.runnable([]).split())


def _update(path):
    operations = read_update(read_text(path, 2**24)).operations
    return [(len(it.delete), len(it.insert), it.where is None) for it in operations]


def _beside(name, read):
    """For a file that the sample `name` names. It must lie among the samples."""

    def read_file(path):
        return read(path.with_name(name))

    return read_file


def _results(path):
    with Results(path) as results:
        return results.header.name, list(results.rows())


READERS = {
    "cell.yaml": _scenario,
    "cell.json": _scenario,
    "crate.yaml": lambda path: load_model(path)[:2],
    "regions.yaml": read_body_regions,
    "study.yaml": _study,
    "starts.csv": lambda path: read_recorded(path, None, None).digest(),
    "starts.h5": lambda path: read_recorded(path, None, None).digest(),
    "map.yaml": read_map,
    "map.pgm": _image,
    "map.png": _image,
    "robot.urdf": read_urdf,
    "robot.xacro": read_urdf,
    "sizes.yaml": _beside("robot.xacro", read_urdf),
    "wedge.obj": _part,
    "wedge.stl": _part,
    "binary.stl": _part,
    "wedge.gltf": _part,
    "wedge.glb": _part,
    "cylinder.step": _part,
    "wedge.dae": _mesh,
    "wave.bvh": _capture,
    "names.yaml": lambda path: read_mapping(path, read_bvh(SAMPLES / "wave.bvh")),
    "segments.yaml": lambda path: read_segments(path, SAMPLES),
    "motion.npz": lambda path: motion_model.load_model.__wrapped__(path).gait_speeds,
    "home.csv": read_sensor_log,
    "tosses.csv": lambda path: read_tosses(path, 100, None),
    "tree.ttl": describe_behaviours,
    "tree.jsonld": describe_behaviours,
    "mapping.ttl": _without_a_file(lambda path: _mapped(path, SAMPLES / "parts.xml", "xml")),
    "parts.csv": _source("csv"),
    "parts.json": _source("json"),
    "parts.xml": _source("xml"),
    "domain.pddl": lambda path: read_task(path, SAMPLES / "problem.pddl"),
    "problem.pddl": lambda path: read_task(SAMPLES / "domain.pddl", path),
    "query.rq": _without_a_file(_query),
    "update.ru": _without_a_file(_update),
    "tone.wav": lambda path: read_wav(path, 16_000),
    "flow.json": read_flows,
    "outside.jsonl": read_journal,
    "state.h5": describe_state,
    "run.h5": lambda path: read_tosses(path, 100, None)[0].poses,
    "study.h5": _results,
}


def _bytes_of(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _write_run(file):
    index = [(n, n / 100, 0, n) for n in range(5)]
    kinds = [("tick", "<u8"), ("time", "<f8"), ("cast", "<u4"), ("first_row", "<u8")]
    with h5py.File(file, "w") as run:
        run.attrs.update(format="tandem-run", tick_s=0.01, wall_seconds=1.0, end_reason="")
        run["states/index"], run["states/casts"] = np.array(index, kinds), ['["cube"]']
        run["states/poses"] = np.tile([0.0, 0, 1, 0, 0, 0, 1], (5, 1))
        run.create_group("robots")
        run.create_group("people")


def _write_starts(file):
    with h5py.File(file, "w") as rows:
        rows["duration"], rows["time_of_day"] = [1.5, 20.25], ["08:30", "17:00"]


def write_samples(folder):
    """The text samples, and those that are made from them or that other tests have."""
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    wedge = trimesh.load(SAMPLES / "wedge.obj")
    tone = (8000 * np.sin(np.arange(64))).astype(np.int16)
    made = {
        "regions.yaml": resource("config/safety/body_regions.yaml").read_bytes(),
        "cylinder.step": (ROOT / "src/tandem_geometry/test/data/cylinder.step").read_bytes(),
        "state.h5": (ROOT / "test/data/state_version_1.h5").read_bytes(),
        "motion.npz": motion_model.SHIPPED.read_bytes(),
        "map.png": _bytes_of(lambda file: Image.open(SAMPLES / "map.pgm").save(file, "png")),
        "binary.stl": wedge.export(file_type="stl"),
        "wedge.glb": wedge.export(file_type="glb"),
        "tone.wav": _bytes_of(lambda file: wavfile.write(file, 16_000, tone)),
        "starts.h5": _bytes_of(_write_starts),
        "run.h5": _bytes_of(_write_run),
    }
    for name, data in made.items():
        (folder / name).write_bytes(data)
    write_study_h5(folder / "study.h5", Header("empty", "", 0, ()), [], lambda _: {}, {})
    return folder


def plain(value):
    """What a reader returned, in a form that can be compared."""
    if is_dataclass(value):
        value = {it.name: getattr(value, it.name) for it in fields(value)}
        value = {name: it for name, it in value.items() if name not in _OF_THE_FILE}
    if isinstance(value, BaseModel):
        value = value.model_dump()
    if isinstance(value, dict):
        return {str(key): plain(it) for key, it in value.items()}
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Path):
        return value.name
    if hasattr(value, "__iter__") and not isinstance(value, str | bytes):
        return [plain(it) for it in value]
    return value
