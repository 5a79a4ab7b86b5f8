from contextlib import ExitStack

import pytest

from tests.support.bank import serving
from tests.support.library_desk import Desk


@pytest.fixture
def desk():
    """Gives a desk with these flaws, and its settings as a target."""
    with ExitStack() as stack:

        def opened(*flaws, **changes):
            made = Desk(*flaws)
            return made, made.target(stack.enter_context(serving(made)), **changes)

        yield opened
