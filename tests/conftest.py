"""Property tests are seeded and quick. `HYPOTHESIS_PROFILE=thorough` runs many fresh examples instead."""

import os

from hypothesis import HealthCheck, settings

_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=200, derandomize=True, **_ALWAYS)
settings.register_profile("thorough", max_examples=5000, **_ALWAYS)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
