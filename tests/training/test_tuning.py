from types import SimpleNamespace

import pytest

from corefer.linking.settings import Settings
from corefer.training import tuning


@pytest.mark.parametrize(("gain", "expected"), [(0.05, 0), (0.5, -0.5)])
def test_a_boundary_moves_only_for_a_real_gain(monkeypatch, gain, expected):
    def measure(samples, evidence, settings):
        return SimpleNamespace(conll_f1=70 + gain * (settings.boundary == -0.5))

    monkeypatch.setattr(tuning, "measure", measure)
    assert tuning.tune_decoder([], [], Settings()).boundary == expected
