from hypothesis import HealthCheck, settings

import passmuster  # noqa: F401  It turns ONNX Runtime's telemetry off, before any test can import that.

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
