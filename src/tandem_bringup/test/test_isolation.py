import fcntl
import os

import pytest

from tandem_bringup.isolation import Domain, remove_leftovers, users_domain
from tandem_core.errors import InputError


def test_claims_exclude_each_other_until_released():
    claims = [Domain(None) for _ in range(30)]
    assert len({claim.id for claim in claims}) == 30
    moved = Domain(claims[0].id)
    assert moved.id not in {claim.id for claim in claims}
    assert f"another run is using domain {claims[0].id}" in moved.describe()
    for claim in (*claims, moved):
        claim.release()
    again = Domain(claims[0].id)
    again.release()
    assert again.id == claims[0].id


@pytest.mark.parametrize("text", ["-1", "233", "seven", "1.5"])
def test_an_impossible_domain_is_bad_input(monkeypatch, text):
    monkeypatch.setenv("ROS_DOMAIN_ID", text)
    with pytest.raises(InputError, match="0 to 232"):
        users_domain()


def test_only_shared_memory_that_nobody_holds_is_removed(tmp_path):
    # Domain 1 has the ports 7650 to 7899.
    for name in ("dead", "alive", "young", "port7661", "port7411"):
        (tmp_path / f"fastdds_{name}").touch()
        (tmp_path / f"fastdds_{name}_el").touch()
        if name != "young":
            os.utime(tmp_path / f"fastdds_{name}_el", (0, 0))
    with (tmp_path / "fastdds_alive_el").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        remove_leftovers(1, tmp_path)
    left = {path.name.split("_")[1] for path in tmp_path.iterdir()}
    assert left == {"alive", "young", "port7411"}
