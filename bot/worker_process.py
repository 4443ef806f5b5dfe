"""The far side of `bot.workers`: reads calls from standard input and answers on standard output."""

import os
import pickle
import queue
import signal
import struct
import sys
import threading
import traceback
from typing import BinaryIO

HEADER = struct.Struct("<Q")  # each message is its length, then a pickle


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def _listen(calls: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes however the parent ends, even by SIGKILL, and then so does this process."""
    with os.fdopen(sys.stdin.fileno(), "rb") as pipe:
        while len(header := pipe.read(HEADER.size)) == HEADER.size:
            calls.put(pipe.read(*HEADER.unpack(header)))
    os._exit(0)


def _answer(call: bytes, replies: BinaryIO) -> None:
    def send(kind: str, value: object) -> None:
        replies.write(pack((kind, value)))
        replies.flush()

    try:
        function, arguments, reports_progress = pickle.loads(call)
        options = {"progress": lambda text: send("progress", text)} if reports_progress else {}
        send("result", function(*arguments, **options))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        send("error", error)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent decides
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that a library's stray print cannot garble a reply
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        while True:
            _answer(calls.get(), replies)
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    main()
