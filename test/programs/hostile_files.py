"""Files that would cost a careless reader all its memory or time.

As a program, it reads each in a process of its own under limits, and prints what happened as JSON.
"""

import io
import json
import os
import resource
import signal
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import h5py
import numpy as np
import psutil
from readers import READERS, write_samples

from tandem_core.errors import InputError

# Beyond what the loaded libraries take. A refusal needs far less of either.
MEMORY_BYTES, PROCESSOR_SECONDS = 512 * 2**20, 20
DEEP = 100_000
XACRO = '<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro">{}</robot>'


def text(content):
    return lambda path: path.write_text(content() if callable(content) else content)


def edited(old, new):
    return lambda path: path.write_text(path.read_text().replace(old, new, 1))


def enlarged(path):
    os.truncate(path, 2**33)


def pipe(path):
    path.unlink()
    os.mkfifo(path)


def tenfold(first, step, levels=12):
    """Each level stands for ten of the one before."""
    return first + "".join(step(n + 1, n) for n in range(levels))


def with_doctype(declarations, use):
    def write(path):
        head, _, body = path.read_text().partition("\n")
        start, _, rest = body.partition(">")
        path.write_text(f"{head}\n<!DOCTYPE a [{declarations}]>\n{start}>{use}{rest}")

    return write


def gltf(**keys):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | keys))


def instances(path):
    nodes = tenfold(
        '<node id="n0"><instance_geometry url="#wedge"/></node>',
        lambda n, m: f'<node id="n{n}">' + f'<instance_node url="#n{m}"/>' * 10 + "</node>",
    )
    edited("<library_vis", f"<library_nodes>{nodes}</library_nodes><library_vis")(path)
    edited('<node id="part">', '<node id="part"><instance_node url="#n12"/>')(path)


def png(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    content = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(10**6)))
    return lambda path: path.write_bytes(content + chunk(b"IEND", b""))


def zipped(name, chunks):
    def write(path):
        archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        with archive, archive.open(name, "w") as member:
            member.writelines(chunks)

    return write


def npy_header(shape):
    keys = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), keys)
    return header.getvalue()


def unwritten(name, rows):
    """A dataset takes no room in its file until it is written."""

    def write(path):
        with h5py.File(path, "r+") as file:
            kind, shape = file[name].dtype, file[name].shape
            del file[name]
            file.create_dataset(name, (rows, *shape[1:]), kind, chunks=True)

    return write


ALIASES = tenfold("a0: &a0 x\n", lambda n, m: f"a{n}: &a{n} [{f'*a{m}, ' * 10}]\n")
MERGES = tenfold("a0: &a0 {x: 1}\n", lambda n, m: f"a{n}: &a{n} {{<<: [{f'*a{m}, ' * 10}]}}\n")
ENTITIES = tenfold('<!ENTITY e0 "x">', lambda n, m: f'<!ENTITY e{n} "{f"&e{m};" * 10}">')
MACROS = tenfold(
    '<xacro:macro name="m0"><a/></xacro:macro>',
    lambda n, m: f'<xacro:macro name="m{n}">{f"<xacro:m{m}/>" * 10}</xacro:macro>',
)
PROPERTIES = tenfold(
    '<xacro:property name="p0" value="x"/>',
    lambda n, m: f'<xacro:property name="p{n}" value="{f"${{p{m}}}" * 10}"/>',
)
JOINTS = "".join(
    f'<joint name="j{n}" type="continuous"><parent link="base"/><child link="boom"/></joint>'
    for n in range(20_000)
)
YAML = ("cell", "crate", "regions", "study", "map", "names", "segments", "sizes")
XML = ("robot.urdf", "robot.xacro", "wedge.dae", "parts.xml")
JSON = ("cell.json", "tree.jsonld", "parts.json", "flow.json", "wedge.gltf")
# Those are read in pieces, so their size alone does no harm.
HDF5 = [name for name in READERS if name.endswith(".h5")]

# By the sample and what is done to it: how, and the cause that the message must give.
CASES = {
    **{(name, "8 GiB"): (enlarged, "too large") for name in READERS if name not in HDF5},
    **{(name, "a pipe"): (pipe, "not a regular file") for name in READERS},
    **{(f"{name}.yaml", "aliases"): (text(ALIASES), "values, aliases") for name in YAML},
    **{(f"{name}.yaml", "merges"): (text(MERGES), "values, aliases") for name in YAML},
    **{(f"{name}.yaml", "nested"): (text("- " * 50_000), "nested") for name in YAML},
    **{(name, "nested"): (text("[" * DEEP), "nested") for name in JSON},
    **{(name, "entities"): (with_doctype(ENTITIES, "&e12;"), "entities") for name in XML},
    **{
        (name, "a file as an entity"): (
            with_doctype('<!ENTITY e SYSTEM "parts.csv">', "&e;"),
            "entities",
        )
        for name in XML
    },
    **{
        (name, "default attributes"): (
            with_doctype(f'<!ATTLIST a b CDATA "{"x" * 10**6}">', "<a/>" * 10_000),
            "attribute lists",
        )
        for name in XML
    },
    **{
        (name, "nested"): (with_doctype("", "<a>" * DEEP + "</a>" * DEEP), "nested") for name in XML
    },
    ("cell.yaml", "aliases of a long text"): (
        text(f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 10_000}]"),
        "characters, aliases",
    ),
    ("cell.yaml", "extends itself"): (text("extends: cell.yaml"), "cycle"),
    ("robot.urdf", "open comments"): (text("<robot>" + "<!--" * DEEP), "not valid XML"),
    ("robot.urdf", "open extensions"): (text("<robot>" + "<gazebo " * DEEP), "not valid XML"),
    ("robot.urdf", "joints"): (edited("<joint", JOINTS + "<joint"), "under 500 joints"),
    ("robot.xacro", "macros"): (text(XACRO.format(MACROS + "<xacro:m12/>")), "expand to over"),
    ("robot.xacro", "properties"): (
        text(XACRO.format(PROPERTIES + '<link name="${p12}"/>')),
        "expand to over",
    ),
    ("robot.xacro", "a long text in macros"): (
        text(XACRO.format(MACROS.replace("<a/>", f"<!--{'x' * 10**6}--><a/>") + "<xacro:m4/>")),
        "expand to over",
    ),
    ("robot.xacro", "a macro calls itself"): (
        text(XACRO.format('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>')),
        "without end",
    ),
    ("robot.xacro", "includes itself"): (
        text(XACRO.format('<xacro:include filename="robot.xacro"/>')),
        "without end",
    ),
    ("map.png", "pixels"): (png(12_000), "pixels"),
    ("map.pgm", "pixels"): (text("P5 1000000 1000000 255\n"), "pixels"),
    ("binary.stl", "triangles"): (
        lambda path: path.write_bytes(bytes(80) + b"\xff" * 54),
        "cut short",
    ),
    ("wedge.gltf", "an accessor of zeros"): (
        gltf(accessors=[{"componentType": 5126, "count": 10**10, "type": "VEC3"}] * 2),
        "unpacks to",
    ),
    ("wedge.gltf", "nodes in a circle"): (
        gltf(nodes=[{"children": [1]}, {"children": [0], "mesh": 0}]),
        "cannot be read",
    ),
    ("wedge.gltf", "instances"): (gltf(nodes=[{"mesh": 0}] * 200_000), "unpacks to"),
    ("wedge.dae", "instances"): (instances, "unpacks to"),
    ("cylinder.step", "nested"): (
        edited("DATA;", f"DATA;\n#9999=CARTESIAN_POINT('',{'(' * DEEP}1.{')' * DEEP});"),
        "nested",
    ),
    ("wave.bvh", "nested"): (text("HIERARCHY ROOT a {" + " JOINT a {" * DEEP), "2000 joints"),
    ("wave.bvh", "lines"): (edited("0.25\n", "0.25\n" + "0\n" * 10**7), "1 values"),
    ("wave.bvh", "a long line"): (edited("0.25\n", "0.25\n" + "00 " * 10**7 + "\n"), "longer than"),
    ("wave.bvh", "frames"): (edited("Frames: 4", "Frames: 999999999"), "truncated"),
    ("motion.npz", "zeros"): (zipped("idle.npy", [bytes(2**20)] * 257), "256 M"),
    ("motion.npz", "a shape"): (
        zipped("format_version.npy", [npy_header((10**11,))]),
        "not a motion",
    ),
    ("home.csv", "lines"): (text(lambda: "ab\n" * 10**7), "lines"),
    ("tosses.csv", "a long line"): (edited("qz\n", "qz\n" + "00," * 10**7 + "\n"), "long"),
    ("starts.csv", "a long line"): (text(lambda: "ab," * 10**7), "long"),
    ("starts.csv", "columns"): (text(",".join(f"c{n}" for n in range(DEEP))), "columns"),
    ("outside.jsonl", "lines"): (text(lambda: "ab\n" * 10**7), "no record"),
    ("outside.jsonl", "nested"): (edited("3,", "[" * DEEP), "recursion"),
    ("tree.ttl", "nested"): (edited("500", "[ :a " * 10**6), "nested"),
    ("tree.ttl", "nested lists"): (edited("500", "(" * 10**7), "nested"),
    ("tree.ttl", "quoted triples"): (edited("500", "<<" * DEEP), "'<<'"),
    ("tree.ttl", "a long prefix"): (
        text(f"@prefix : <urn:{'x' * 10**6}> . :a :b {':c, ' * 10_000} :d ."),
        "expands to",
    ),
    ("tree.ttl", "a tree in itself"): (
        edited("[ a bt:Wait ; bt:milliseconds 500 ]", ":Greet"),
        "itself",
    ),
    ("tree.jsonld", "a long prefix"): (
        text(json.dumps({"@context": {"@vocab": "urn:" + "x" * 10**6}, "a": list(range(10_000))})),
        "expands to",
    ),
    ("domain.pddl", "nested"): (text("(" * DEEP), "nest"),
    ("domain.pddl", "words"): (text("a " * 4 * 10**6), "words"),
    ("domain.pddl", "types"): (
        edited("room - place", " ".join(f"t{n} - t{n + 1}" for n in range(1000))),
        "types may nest",
    ),
    ("update.ru", "operations"): (
        text(f"PREFIX x: <urn:{'x' * 400_000}> {'INSERT DATA { x:a x:b 1 } ;' * 10_000}"),
        "expands to",
    ),
    ("query.rq", "nested"): (text("ASK " + "{" * DEEP), "nest"),
    ("update.ru", "nested"): (text("INSERT DATA " + "[" * DEEP), "nest"),
    ("update.ru", "prefixes"): (
        text(f"PREFIX x: <urn:{'x' * 400_000}> INSERT DATA {{ x:a x:b {'x:c, ' * 10_000} x:d }}"),
        "expands to",
    ),
    ("starts.h5", "rows"): (unwritten("duration", 10**12), "values"),
    ("run.h5", "poses"): (unwritten("states/poses", 10**12), "too large"),
    ("run.h5", "ticks"): (unwritten("states/index", 10**12), "too large"),
}


def _outcome(name, write, folder):
    write(folder / name)
    memory = psutil.Process().memory_info().vms + MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(10 * PROCESSOR_SECONDS)
    try:
        READERS[name](folder / name)
    except InputError as error:
        return f"InputError: {error}"
    except Exception as error:
        return repr(error)
    return "it was read"


def outcome_in_a_child(name, write, folder):
    path, report = folder / name, folder / "outcome"
    clean = path.read_bytes()
    report.write_text("")
    if (child := os.fork()) == 0:
        try:
            report.write_text(_outcome(name, write, folder)[:2000])
        finally:
            os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    path.unlink()
    path.write_bytes(clean)
    return report.read_text() or f"the process ended with {status}"


if __name__ == "__main__":
    samples = write_samples(Path(sys.argv[1]))
    # What a reader loads on first use is then not counted against it.
    for sample in ("robot.xacro", "wedge.dae", "cylinder.step", "parts.xml"):
        READERS[sample](samples / sample)
    outcomes = [outcome_in_a_child(name, write, samples) for (name, _), (write, _) in CASES.items()]
    (samples / "outcomes.json").write_text(json.dumps(outcomes))
