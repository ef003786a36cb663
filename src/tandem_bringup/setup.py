from pathlib import Path

from setuptools import find_packages, setup

NAME = "tandem_bringup"

# These folders are links to the top of the repository.
SHARED = [
    (f"share/{NAME}/{file.parent}", [str(file)])
    for folder in ("config", "launch", "urdf", "worlds")
    for file in sorted(Path(folder).rglob("*"))
    if file.is_file() and "__pycache__" not in file.parts
]

setup(
    name=NAME,
    version="0.1.0",
    license="Apache-2.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["**/*"]},
    exclude_package_data={"": ["*.pyc", "*.nbc", "*.nbi"]},
    # Without this, colcon would look for unittest's tests.
    extras_require={"test": ["pytest"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"lib/{NAME}", ["scripts/node", "scripts/tandem"]),
        *SHARED,
    ],
)
