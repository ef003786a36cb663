"""Where to look for a file that another file names: a map's image and a URDF's meshes."""

import os
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote


def map_image_places(map_file: Path, name: str) -> list[Path]:
    """The places of the image that a map's YAML file calls `name`, likeliest first."""
    folder = map_file.parent
    # Savers write absolute paths, which break when the pair of files is copied elsewhere.
    bare = PureWindowsPath(name).name
    spellings = (os.path.expanduser(name), name.replace("\\", "/"), bare)  # noqa: PTH111
    other_case = sorted(path for path in folder.iterdir() if path.name.lower() == bare.lower())
    return [*(folder / spelling for spelling in spellings), *other_case]


def mesh_places(urdf_file: Path, name: str) -> list[Path]:
    """The places of the mesh that a URDF calls `name`, likeliest first."""
    folder = urdf_file.absolute().parent
    if name.startswith("package://"):
        package, _, rest = name.removeprefix("package://").partition("/")
        return [folder / rest, folder.parent / rest, folder.parent.parent / package / rest]
    return [folder / (unquote(name[7:]) if name.startswith("file://") else name)]
