"""The environment variables that commands run with."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Iterable, Mapping

from environment.layout import Layout

# What another ROS, Gazebo, Python or compiler on the machine would leak in through.
FOREIGN_PREFIXES = ("AMENT_", "CMAKE_", "COLCON_", "GZ_SIM_", "GZ_RENDERING_", "IGN_", "OGRE")
FOREIGN_NAMES = frozenset(
    {
        *("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"),
        *("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH"),
        *("GZ_CONFIG_PATH", "SDF_PATH"),
        # With this unset, the ROS wheels add their libraries to LD_LIBRARY_PATH as Python starts.
        "_ROS_WHEELS_BOOTSTRAP_COMPLETE",
    }
)
FIXED = {
    "PYTHONNOUSERSITE": "1",
    "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
    "ROS_DISTRO": "kilted",
    "ROS_PYTHON_VERSION": "3",
    "ROS_VERSION": "2",
    # Sums split over threads differ from run to run, and our matrices are small.
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
DEFAULTS = {"GZ_IP": "127.0.0.1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}

ACTIVATE = """
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script" >&2; done
exec "$CONDA_PREFIX/bin/python" -c 'import json, os; print(json.dumps(dict(os.environ)))'
"""
SET_BY_THE_SHELL = ("_", "LC_CTYPE", "OLDPWD", "PATH", "PWD", "SHLVL")


def without_foreign_software(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in variables.items()
        if name not in FOREIGN_NAMES and not name.startswith(FOREIGN_PREFIXES)
    }


def record_activation(layout: Layout) -> None:
    """Run the conda packages' activation scripts once, and keep the variables that they set."""
    before = {"CONDA_PREFIX": str(layout.prefix), "PATH": f"{layout.prefix}/bin:{os.defpath}"}
    after = json.loads(subprocess.check_output(["bash", "-c", ACTIVATE], env=before))
    kept = {name: value for name, value in after.items() if name not in SET_BY_THE_SHELL}
    (layout.root / "activation.json").write_text(json.dumps(kept, indent=1))


def base_variables(layout: Layout) -> dict[str, str]:
    """The user's variables, with the conda environment active and nothing of ours built yet."""
    activation = json.loads((layout.root / "activation.json").read_text())
    variables = {**DEFAULTS, **without_foreign_software(os.environ), **activation, **FIXED}
    variables["TANDEM_HOME"] = str(layout.home)
    # Without bytecode, every process compiles our libraries anew, which doubles its start.
    if variables.pop("PYTHONDONTWRITEBYTECODE", ""):
        variables.setdefault("PYTHONPYCACHEPREFIX", str(layout.root / "bytecode"))
    variables.setdefault("PATH", os.defpath)
    prepend(variables, "PATH", [layout.prefix / "bin"])
    prepend(variables, "AMENT_PREFIX_PATH", [layout.prefix])
    prepend(variables, "CMAKE_PREFIX_PATH", [layout.prefix])
    return variables


def add_prefixes(variables: dict[str, str], prefixes: Iterable[Path]) -> None:
    """Make colcon install prefixes visible, as their setup scripts would."""
    for prefix in prefixes:
        prepend(variables, "AMENT_PREFIX_PATH", [prefix])
        prepend(variables, "CMAKE_PREFIX_PATH", [prefix])
        prepend(variables, "PYTHONPATH", prefix.glob("lib/python3*/site-packages"))
        if any(prefix.glob("lib/*.so")):
            prepend(variables, "LD_LIBRARY_PATH", [prefix / "lib"])
        if (prefix / "bin").is_dir():
            prepend(variables, "PATH", [prefix / "bin"])


def prepend(variables: dict[str, str], name: str, folders: Iterable[Path]) -> None:
    entries = [*map(str, folders), *variables.get(name, "").split(os.pathsep)]
    if any(entries):
        variables[name] = os.pathsep.join(dict.fromkeys(filter(None, entries)))
