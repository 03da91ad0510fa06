import pytest

from bot.importers.destination import Destination
from bot.importers.reading import read_paths
from bot.importers.summary import Summary


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read():
    """Gives the messages in a path and the summary of reading them."""

    def read(path, **destination):
        summary = Summary()
        return list(read_paths([path], Destination(**destination), summary)), summary

    return read


@pytest.fixture
def texts(save, read):
    """Gives the texts of a file that must read without a problem."""

    def texts(name, content, **destination):
        messages, summary = read(save(name, content), **destination)
        assert summary.problems == []
        return [message.text for message in messages]

    return texts
