"""The AWS emulator, on loopback with IAM enforced.

`python -m tests.stack.ministack COMMAND...` runs a command against a fresh one, as the account's root.
"""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .processes import LOOPBACK, aws_environment, free_port, is_listening, running, until


@asynccontextmanager
async def ministack() -> AsyncIterator[str]:
    """Yields its endpoint."""
    port = free_port()
    endpoint = f"http://{LOOPBACK}:{port}"
    with TemporaryDirectory(prefix="lastro-ministack-") as folder:
        environment = aws_environment(endpoint) | {
            "AUTH": "true",
            "BIND_HOST": LOOPBACK,
            "GATEWAY_PORT": str(port),
            "SFTP_ENABLED": "0",
            "IOT_MTLS_ENABLED": "0",
            # If it finds Docker, it removes the containers of any other ministack.
            "DOCKER_HOST": f"unix://{folder}/no-docker",
            "HOME": folder,
            "TMPDIR": folder,
        }
        with running(["ministack"], environment, Path(folder, "log")):
            await until(lambda: is_listening(port), "ministack to start")
            yield endpoint


async def main(command: list[str]) -> int:
    async with ministack() as endpoint:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
        return subprocess.run(command, env=inherited | aws_environment(endpoint)).returncode


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:])))
