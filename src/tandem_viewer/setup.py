from setuptools import find_packages, setup

NAME = "tandem_viewer"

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
    ],
)
