import pytest

pytest.register_assert_rewrite("tests.sweeps.kit")

from tests.sweeps.kit import Sweeper  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Sweeper(tmp_path)
