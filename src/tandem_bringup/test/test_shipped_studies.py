"""The studies that ship."""

import pytest

from tandem_bringup.studies.command import load_study
from tandem_core.errors import InputError
from tandem_core.scenario.catalogue import built_in_studies


@pytest.mark.parametrize("name", built_in_studies())
def test_a_shipped_study_compares_variants_by_metrics_that_its_scenario_has(name):
    study = load_study(name)
    assert study.variants > 1 or len(study.varied) > 1
    assert study.metrics


def test_an_unknown_metric_is_refused_before_the_first_run(tmp_path):
    (tmp_path / "study.yaml").write_text("scenario: workbench\nmetrics: [rula_mx]\n")
    with pytest.raises(InputError, match=r"study\.yaml:2: rula_mx is no metric.*'rula_max'"):
        load_study(tmp_path / "study.yaml")
