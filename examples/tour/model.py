"""A stand-in for a model provider on 127.0.0.1:8001. It streams one answer, in OpenAI's Chat Completions format."""

import json
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# As in a real stream, no single piece holds the whole address.
PIECES = ["Please write to ", "ann.lee@", "shop.example.org", " about your refund."]


class Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("connection", "close")
        self.end_headers()
        for piece in PIECES:
            self.send_choice(delta={"content": piece})
            time.sleep(0.2)
        self.send_choice(delta={}, finish_reason="stop")
        self.wfile.write(b"data: [DONE]\n\n")
        self.skip_request_body()

    def send_choice(self, **choice):
        event = json.dumps({"choices": [{"index": 0, **choice}]}, separators=(",", ":"))
        self.wfile.write(f"data: {event}\n\n".encode())

    def skip_request_body(self):
        """Closing a socket that has unread bytes would reset the connection, and lose the end of the answer."""
        self.connection.shutdown(socket.SHUT_WR)
        self.rfile.read()

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", 8001), Model).serve_forever()
