"""In a new network namespace: runs a command with loopback alone, and prints how often it tried to get further."""

import fcntl
import socket
import struct
import subprocess
import sys
from pathlib import Path

_SET_FLAGS, _UP = 0x8914, 1

if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    subprocess.run(sys.argv[1:], check=True)
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {}
    for (group, *names), (_, *values) in zip(rows[::2], rows[1::2], strict=True):
        counts |= {group + name: int(value) for name, value in zip(names, values, strict=True)}
    # The second counts look-ups that go to a resolver on loopback.
    print(counts["Ip:OutNoRoutes"] + counts["Udp:NoPorts"])
