# The keys in src/*/package.xml that rosdep's own lists lack. The Dockerfile shows their use.
python3-cascadio-pip: {ubuntu: {pip: {packages: [cascadio]}}}
python3-cma-pip: {ubuntu: {pip: {packages: [cma]}}}
python3-daqp-pip: {ubuntu: {pip: {packages: [daqp]}}}
python3-dask-pip: {ubuntu: {pip: {packages: [dask]}}}
python3-distributed-pip: {ubuntu: {pip: {packages: [distributed]}}}
python3-elementpath-pip: {ubuntu: {pip: {packages: [elementpath]}}}
python3-gz-sim10: {ubuntu: [python3-gz-sim10, gz-sim10-server]}
python3-jsonpath-pip: {ubuntu: {pip: {packages: [python-jsonpath]}}}
python3-manifold3d-pip: {ubuntu: {pip: {packages: [manifold3d]}}}
python3-mcap-pip: {ubuntu: {pip: {packages: [mcap]}}}
python3-mujoco-core-pip: {ubuntu: {pip: {packages: [mujoco-core]}}}
python3-optuna-pip: {ubuntu: {pip: {packages: [optuna]}}}
python3-pin-pink-pip: {ubuntu: {pip: {packages: [pin-pink]}}}
python3-pin-pip: {ubuntu: {pip: {packages: [pin]}}}
python3-pyperplan-pip: {ubuntu: {pip: {packages: [pyperplan]}}}
python3-sdl2-pip: {ubuntu: {pip: {packages: [pysdl2]}}}
python3-yarl-pip: {ubuntu: {pip: {packages: [yarl]}}}
