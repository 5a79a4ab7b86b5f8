import pytest

from tests.support.shop_bot import Bot


@pytest.fixture
def bot(server):
    return Bot(server)
