"""Keeps a host from reaching anything but the scripted model. As a script, runs its arguments that way."""

from __future__ import annotations

import os
import shutil
import socket
import struct
import subprocess
import sys

INSIDE = "DRIVER_IN_NAMESPACE"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def isolate() -> None:
    """Start this program again in a network namespace with only loopback, where the system allows one."""
    if sys.platform != "linux":
        return
    if os.environ.get(INSIDE):
        import fcntl

        with socket.socket() as sock:  # `ip link set lo up`, without needing `ip`
            fcntl.ioctl(sock, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    elif unshare := shutil.which("unshare"):
        for flags in (["--net"], ["--net", "--map-current-user", "--keep-caps"]):
            if subprocess.run([unshare, *flags, "true"], capture_output=True, check=False).returncode == 0:
                os.environ[INSIDE] = "1"
                os.execv(unshare, [unshare, *flags, sys.executable, *sys.orig_argv[1:]])


if __name__ == "__main__":
    isolate()
    os.execv(sys.argv[1], sys.argv[1:])
