import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# The developer's own settings and keys must not reach the code under test.
for name in list(os.environ):
    if name.startswith(("EVALPROC_", "OTEL_", "OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "TYPESAFE_")):
        del os.environ[name]
