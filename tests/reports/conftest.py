import pytest

import bickerbench as bb


@pytest.fixture
def export(tmp_path):
    """Export to a new file, and return its path."""

    def export(format, runs="last", **options):
        path = tmp_path / f"export.{format}"
        assert bb.export(runs, path, format=format, **options) == []
        return path

    return export
