from tests.support.fake_clock import fake_clock
from tests.support.provider_server import home, provider

__all__ = ["fake_clock", "home", "provider"]
