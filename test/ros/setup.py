from setuptools import setup

NAME = "tandem_ros_tests"

setup(
    name=NAME,
    version="0.1.0",
    license="Apache-2.0",
    packages=[],
    extras_require={"test": ["pytest"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
)
