"""A throwaway PostgreSQL on loopback. `python -m tests.cluster COMMAND...` sets RENGA_TEST_POSTGRES for a command."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH; or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, *, durable=False):
        self.password, port = secrets.token_hex(8), free_port()
        self.url = f"postgresql://renga:{self.password}@127.0.0.1:{port}/postgres"
        self._options = f"-h 127.0.0.1 -p {port} -k '' -c fsync={'on' if durable else 'off'}"
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it won't run as root

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="renga-postgres-"))
        (self._folder / "password").write_text(self.password)
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "-U", "renga", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N"
        )
        self.start()
        return self

    def __exit__(self, *error):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", self._options)

    def stop(self):
        """As in a crash: connections are cut, and the next start recovers from the log."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    with Cluster() as cluster:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"RENGA_TEST_POSTGRES": cluster.url}))
