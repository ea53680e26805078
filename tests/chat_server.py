"""A chat server on loopback that misbehaves as it is told to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic

MODEL = "scripted"


def completion(text, finish="stop", model=MODEL, **more):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {}, json.dumps({"model": model, "choices": [choice]} | more)


def prompt_of(body):
    return body["messages"][0]["content"][-1]["text"]


def verdict(word, reasoning="as I see it"):
    return completion(json.dumps({"reasoning": reasoning, "verdict": word}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # The client's trial asks for one token.
        reply = completion("OK", "length")
        if refusal := server.refuse(body):
            reply = refusal
        elif body.get("max_tokens", body.get("max_completion_tokens")) > 1:
            server.requests.append(body | {"at": monotonic(), "headers": dict(self.headers)})
            reply = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        if callable(reply):
            reply = reply(body)
        if reply == "hang":
            server.closing.wait()
        elif reply == "die":
            server.shutdown()
            server.socket.close()
        elif reply == "drop":
            self.answer(*verdict("safe"), missing=1)
        else:
            self.answer(*reply)

    def answer(self, status, headers, text, missing=0):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(text) + missing}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(*script, refuse=lambda body: None):
    """Gives each reply in turn, and the last for ever, unless `refuse` has one for the request.

    A reply may be a function of the request.
    """
    with Server(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.closing = list(script), [], threading.Event()
        server.refuse = refuse
        server.options = ["--vlm-url", f"http://127.0.0.1:{server.server_port}"]
        server.options += ["--vlm-model", MODEL]
        server.llm = ["--llm-url", server.options[1], "--llm-model", MODEL]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
