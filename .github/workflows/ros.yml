name: Stock ROS 2 Kilted

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  colcon:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - name: colcon build
        run: docker build --tag tandem .
      # colcon.meta makes a skipped test of tandem_ros_tests, the launch tests among them, fail.
      - name: colcon test
        run: docker run --name tests --shm-size=1g tandem
      - name: Fetch the logs
        id: logs
        if: ${{ !cancelled() }}
        run: docker cp tests:/tandem/log log
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.logs.outcome == 'success' }}
        with:
          name: colcon-logs
          path: log/test_*
