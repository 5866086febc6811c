import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# The same examples on every run, and no verdict on the machine's speed.
settings.register_profile(
    "repeatable", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")
# It would still draw on the literals of whichever of our modules the earlier tests have imported.
providers.is_local_module_file = lambda path: False

pytest.register_assert_rewrite("tests.e2e.harness")

from tests.e2e.harness import Project, Server  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def serve():
    """Starts loopback servers that last as long as the test."""
    servers = []

    def start(pages, **options):
        servers.append(Server(pages, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
