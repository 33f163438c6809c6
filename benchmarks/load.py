"""A load generator that costs far less than the servers it drives, which a grpcio client does not.

It speaks just enough HTTP/1.1 and HTTP/2 to send prepared bodies and hand back the replies.
"""

import asyncio
import itertools
import re
import struct
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from pathlib import Path

import uvloop

_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW_UPDATE = 0, 1, 3, 4, 6, 8
_END_STREAM = _ACK = 1
_END_HEADERS = _INITIAL_WINDOW = 4
_GRPC_CONNECTIONS = 4
_WIDE, _FRAME_BYTES = 2**31 - 1, 16_384


@dataclass
class Outcome:
    replies: list[bytes] = field(default_factory=list)
    """In the order of the requests. A gRPC call that failed gives None."""
    latencies: list[float] = field(default_factory=list)
    seconds: float = 0

    def percentile(self, share):
        return sorted(self.latencies)[int(share * (len(self.latencies) - 1))]


def drive(address, path, bodies, calls, *, in_flight=32, rate=None):
    """Send `calls` requests, cycling through `bodies`, with `in_flight` at a time or at `rate` a second.

    A path under /passmuster.v1.Scorer/ is called over gRPC, with serialised messages as bodies; any other is a POST.
    """
    return uvloop.run(_drive(address, path, bodies, calls, in_flight, rate))


def cpu_seconds(pid):
    """Exact, unlike the process times, which count in ticks."""
    return sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


async def _drive(address, path, bodies, calls, in_flight, rate):
    loop, (host, port) = asyncio.get_running_loop(), address.rsplit(":", 1)
    over_grpc = path.startswith("/passmuster.v1.Scorer/")
    kind = _Http if not over_grpc else _Stream if path.endswith("Many") else _Unary
    finished = loop.create_future()
    connections = [
        (await loop.create_connection(lambda: kind(path, finished), host, port))[1]
        for _ in range({_Http: in_flight, _Unary: _GRPC_CONNECTIONS, _Stream: 1}[kind])
    ]
    free = deque(itertools.islice(itertools.cycle(connections), calls if rate and over_grpc else in_flight))
    outcome, due, numbers = Outcome([None] * calls), deque(), iter(range(calls))

    def send():
        while free and due and (number := next(numbers, None)) is not None:
            connection, since = free.pop(), due.popleft()

            def done(reply, connection=connection, since=since, number=number):
                now = time.perf_counter()
                outcome.replies[number] = reply
                outcome.latencies.append(now - since)
                free.append(connection)
                if not rate:
                    due.append(now)
                if len(outcome.latencies) == calls:
                    finished.set_result(None)
                send()

            connection.send(bodies[number % len(bodies)], done)

    start = time.perf_counter()
    if rate:
        # A request that finds no free connection waits, and that wait is part of its latency.
        issued = 0
        while issued < calls:
            now = time.perf_counter()
            count = min(int((now - start) * rate), calls) - issued
            due.extend([now] * count)
            issued += count
            send()
            await asyncio.sleep(0.001)
    else:
        due.extend([start] * in_flight)
        send()
    await finished
    outcome.seconds = time.perf_counter() - start
    for connection in connections:
        connection.transport.close()
    return outcome


class _Connection(asyncio.Protocol):
    def __init__(self, path, finished):
        self.path, self.finished, self.received = path.encode(), finished, b""

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, error):
        if not self.finished.done():
            self.finished.set_exception(ConnectionError("the server closed a connection"))


class _Http(_Connection):
    def send(self, body, done):
        self.done = done
        head = b"POST %b HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"
        self.transport.write(head % (self.path, len(body)) + body)

    def data_received(self, data):
        self.received += data
        head, gap, body = self.received.partition(b"\r\n\r\n")
        if gap and len(body) >= int(re.search(rb"(?i)content-length: (\d+)", head)[1]):
            self.received = b""
            self.done(body)


def _frame(kind, flags, stream, payload=b""):
    return struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload


class _Http2(_Connection):
    """One gRPC connection. It heeds the flow-control windows of the connection and of each stream."""

    def connection_made(self, transport):
        super().connection_made(transport)
        self.window, self.outgoing, self.flushing = 65_535, deque(), False
        self.streams = itertools.count(1, 2)
        self.stream_window, self.used = 65_535, Counter()
        fields = {b":method": b"POST", b":scheme": b"http", b":path": self.path, b":authority": b"localhost"}
        fields |= {b"content-type": b"application/grpc", b"te": b"trailers"}
        # HPACK: the first request enters the headers in the table, and later ones refer to them.
        self.headers = b"".join(b"\x40%c%b%c%b" % (len(key), key, len(text), text) for key, text in fields.items())
        self.indexed = bytes(0x80 | 61 + position for position in range(len(fields), 0, -1))
        settings = _frame(_SETTINGS, 0, 0, struct.pack(">HI", _INITIAL_WINDOW, _WIDE))
        window = _frame(_WINDOW_UPDATE, 0, 0, struct.pack(">I", _WIDE - 65_535))
        transport.write(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settings + window)

    def open_stream(self):
        stream = next(self.streams)
        self.outgoing.append((_frame(_HEADERS, _END_HEADERS, stream, self.headers), 0, stream))
        self.headers = self.indexed
        return stream

    def send_message(self, stream, message, flags):
        data = struct.pack(">BI", 0, len(message)) + message
        for start in range(0, len(data), _FRAME_BYTES):
            piece, last = data[start : start + _FRAME_BYTES], start + _FRAME_BYTES >= len(data)
            self.outgoing.append((_frame(_DATA, flags if last else 0, stream, piece), len(piece), stream))
        if not self.flushing:
            self.flushing = True
            asyncio.get_running_loop().call_soon(self.flush)

    def flush(self):
        frames, self.flushing = [], False
        while self.outgoing:
            frame, size, stream = self.outgoing[0]
            if size and size > min(self.window, self.stream_window - self.used[stream]):
                break
            frames.append(frame)
            self.outgoing.popleft()
            self.window -= size
            self.used[stream] += size
        if frames and not self.transport.is_closing():
            self.transport.write(b"".join(frames))

    def data_received(self, data):
        data, at = self.received + data, 0
        while len(data) - at >= 9:
            head, flags, stream = struct.unpack_from(">IBI", data, at)
            if (end := at + 9 + (head >> 8)) > len(data):
                break
            kind, payload, at = head & 0xFF, data[at + 9 : end], end
            if kind == _DATA:
                self.on_data(stream, payload)
            elif kind == _RESET or (kind == _HEADERS and flags & _END_STREAM):
                self.used.pop(stream, None)
                self.on_end(stream)
            elif kind in (_SETTINGS, _PING) and not flags & _ACK:
                self.transport.write(_frame(kind, _ACK, 0, payload if kind == _PING else b""))
                if kind == _SETTINGS:
                    settings = dict(struct.iter_unpack(">HI", payload))
                    self.stream_window = settings.get(_INITIAL_WINDOW, self.stream_window)
            elif kind == _WINDOW_UPDATE and not stream:
                self.window += int.from_bytes(payload)
            elif kind == _WINDOW_UPDATE:
                self.used[stream] -= int.from_bytes(payload)
        self.received = data[at:]
        self.flush()


class _Unary(_Http2):
    def __init__(self, path, finished):
        super().__init__(path, finished)
        self.calls = {}

    def send(self, message, done):
        stream = self.open_stream()
        self.calls[stream] = done, []
        self.send_message(stream, message, _END_STREAM)

    def on_data(self, stream, data):
        self.calls[stream][1].append(data)

    def on_end(self, stream):
        if call := self.calls.pop(stream, None):
            done, pieces = call
            done(b"".join(pieces)[5:] if pieces else None)


class _Stream(_Http2):
    """Pairs replies with requests in order, which holds while no request waits for a model."""

    def connection_made(self, transport):
        super().connection_made(transport)
        self.stream, self.waiting, self.unread = self.open_stream(), deque(), b""

    def send(self, message, done):
        self.waiting.append(done)
        self.send_message(self.stream, message, 0)

    def on_data(self, stream, data):
        self.unread += data
        while len(self.unread) >= (end := 5 + int.from_bytes(self.unread[1:5])):
            message, self.unread = self.unread[5:end], self.unread[end:]
            self.waiting.popleft()(message)

    def on_end(self, stream):
        self.transport.close()
