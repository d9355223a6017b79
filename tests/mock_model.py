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


class Raw(NamedTuple):
    """A response as some real server sends it."""

    body: object
    status: int = 200
    headers: dict | None = None


def completion(content, finish_reason="stop", prompt_tokens=100, **more):
    choice = {"message": {"role": "assistant", "content": content, **more}, "finish_reason": finish_reason}
    return Raw({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 7}})


def moves_in(request):
    prompt = next(each for each in request["messages"] if each and each.get("role") != "system")
    menu = prompt["content"].rpartition("\n# ")[2]
    return [move for line in menu.splitlines() if line.startswith("- ") for move in re.findall(r'"([^"]+)"', line)]


def last_move(request):
    return json.dumps({"move": moves_in(request)[-1], "speech": "Trust me."})


class MockModel:
    """`answer(request)` returns the model's text, a `Failure`, a `Raw`, or bytes to send as they are."""

    def __init__(self):
        self.answer, self.requests, self.keys = last_move, [], set()
        self.headers = []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.requests.append(request)
                mock.keys.add(self.headers["Authorization"])
                mock.headers.append(self.headers)
                answer = mock.answer(request)
                self.send_raw(answer) if isinstance(answer, Raw) else self.reply(answer)

            def send_raw(self, raw):
                content = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
                self.send_response_only(raw.status)
                usual = {"Content-Type": "application/json", "Content-Length": str(len(content))}
                for name, value in (usual | (raw.headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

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
