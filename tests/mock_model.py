"""A chat server on the loopback interface, whose answers a test writes."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789abcdef"


class Failure(NamedTuple):
    status: int
    message: str = "no"
    code: str | None = None
    retry_after: str | None = None


def moves_in(request):
    menu = request["messages"][1]["content"].rpartition("\n# ")[2]
    return [move for line in menu.splitlines() if line.startswith("- ") for move in re.findall(r'"([^"]+)"', line)]


def last_move(request):
    return json.dumps({"move": moves_in(request)[-1], "speech": "Trust me."})


class MockModel:
    """`answer(request)` returns the model's text, a `Failure`, or bytes to send as they are."""

    def __init__(self):
        self.answer, self.requests, self.keys = last_move, [], set()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.requests.append(request)
                mock.keys.add(self.headers["Authorization"])
                self.reply(mock.answer(request))

            def reply(self, answer):
                failed = isinstance(answer, Failure)
                if failed:
                    body = {"error": {"message": answer.message, "code": answer.code}}
                else:
                    usage = {"prompt_tokens": 100, "completion_tokens": 7}
                    body = {"choices": [{"message": {"role": "assistant", "content": answer}}], "usage": usage}
                content = answer if isinstance(answer, bytes) else json.dumps(body).encode()
                self.send_response(answer.status if failed else 200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content)))
                if failed and answer.retry_after:
                    self.send_header("Retry-After", answer.retry_after)
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *_):  # a client that timed out has hung up
                pass

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
