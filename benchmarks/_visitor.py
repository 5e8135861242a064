"""A server on loopback, and a visitor who speaks Streamlit's protocol without a browser."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[1]
PATIENCE_SECONDS = 90
ALONE = [sys.executable, "-m", "streamlit", "run", "app.py"]
CLASSROOM = [sys.executable, "-m", "fselect_core.cli", "--classroom", "--no-browser"]


@contextmanager
def server(
    command: list[str] = CLASSROOM, folder: Path = ROOT, **environment: str
) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    """Yields the address and the process. It listens on loopback alone, even as a classroom."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment |= {
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
        "STREAMLIT_SERVER_PORT": str(port),
        "STREAMLIT_SERVER_HEADLESS": "true",
    }
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    try:
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError("The dashboard did not start")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    """`elements` is the page, `query` its address, and `heard` every byte since it was cleared."""

    def __init__(self, address: str, host: str | None = None) -> None:
        self.address, self.query, self.heard = address, "", bytearray()
        self.elements: dict[tuple[int, ...], Any] = {}
        self.pages: list[str] = []
        self.polled: dict[str, float] = {}
        self._session = self._page = ""
        port = int(address.rpartition(":")[2])
        self._socket = connect(
            f"ws://{host or '127.0.0.1'}:{port}/_stcore/stream",
            sock=socket.create_connection(("127.0.0.1", port)),
            subprotocols=["streamlit"],
            max_size=None,
            max_queue=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
        ).__enter__()

    def __enter__(self) -> "Visitor":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def open(self, link: str) -> "Visitor":
        page, _, self.query = link.lstrip("/").partition("?")
        self._page = ""
        self._run(page_name=page)
        return self

    def set(self, widget: Any, **value: Any) -> None:
        """Such as `set(button, trigger_value=True)`."""
        self._run(widget_states={"widgets": [WidgetState(id=widget.id, **value)]})

    def press(self, label: str) -> None:
        button = next(each for each in self.all("button") if each.label == label)
        self.set(button, trigger_value=True)

    def upload(self, name: str, content: bytes) -> None:
        request = {"request_id": "1", "file_names": [name], "session_id": self._session}
        self._socket.send(BackMsg(file_urls_request=request).SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        with requests.Session() as http:
            http.trust_env = False
            http.get(f"{self.address}/_stcore/health", timeout=PATIENCE_SECONDS)
            http.put(
                self.address + urls.upload_url,
                files={"file": (name, content)},
                headers={"X-Xsrftoken": http.cookies["_streamlit_xsrf"]},
                timeout=PATIENCE_SECONDS,
            ).raise_for_status()
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        self.set(
            self.all("file_uploader")[0], file_uploader_state_value={"uploaded_file_info": [file]}
        )

    def poll(self) -> None:
        """What a browser does while the page watches a job."""
        fragment, seconds = next(iter(self.polled.items()))
        time.sleep(seconds)
        self._run(fragment_id=fragment, is_auto_rerun=True)

    def finish(self) -> "Visitor":
        give_up = time.monotonic() + PATIENCE_SECONDS
        while self.polled:
            if time.monotonic() > give_up:
                raise TimeoutError("The page is still at work")
            self.poll()
        return self

    def all(self, kind: str) -> list[Any]:
        shown = (self.elements[place] for place in sorted(self.elements))
        return [getattr(each, kind) for each in shown if each.WhichOneof("type") == kind]

    def text(self) -> str:
        said = [each.body for kind in ("heading", "markdown", "alert") for each in self.all(kind)]
        return "\n".join([*said, *(bar.text for bar in self.all("progress"))]).replace("\\", "")

    def errors(self) -> list[str]:
        alerts = [alert.body for alert in self.all("alert") if alert.format == Alert.ERROR]
        return [*alerts, *(f"Exception: {each.message}" for each in self.all("exception"))]

    def _run(self, **state: Any) -> None:
        state |= {"query_string": self.query, "page_script_hash": self._page}
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = self._receive()
            ended = message.WhichOneof("type") == "script_finished"
            if ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    def _receive(self) -> ForwardMsg:
        received = self._socket.recv(PATIENCE_SECONDS, decode=False)
        self.heard += received
        message = ForwardMsg.FromString(received)
        match message.WhichOneof("type"):
            case "new_session":
                self._session = message.new_session.initialize.session_id
                if not message.metadata.run.fragment_ids:
                    self.elements, self.polled = {}, {}
            case "navigation":
                self._page = message.navigation.page_script_hash
                self.pages = [page.url_pathname for page in message.navigation.app_pages]
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun":
                self.polled[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "delta" if message.delta.HasField("new_element"):
                self.elements[tuple(message.metadata.delta_path)] = message.delta.new_element
        return message
