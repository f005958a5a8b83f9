"""A folder that behaves like a MICROBIT drive."""

import threading

END_OF_HEX = b":00000001FF"


class FakeDrive:
    """Inside `with`, it swallows each whole .hex file, and leaves a FAIL.TXT if told to."""

    def __init__(self, path, failures=(), is_swapped=False):
        self.path, self.taken = path, []
        self._failures, self._is_swapped = list(failures), is_swapped
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch)
        path.mkdir()
        self._identify()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        self._thread.join()

    def _identify(self):
        details = f"# DAPLink Firmware\r\nUnique ID: 99043602{len(self.taken):040}\r\n"
        (self.path / "DETAILS.TXT").write_text(details + "Daplink Mode: Interface\r\n")

    def _watch(self):
        while not self._stop.wait(0.05):
            for file in self.path.glob("*.hex"):
                content = file.read_bytes()
                if content.rstrip().endswith(END_OF_HEX):
                    self._take(file, content)

    def _take(self, file, content):
        self.taken.append((file.name, content))
        if self._is_swapped:
            self._identify()
        (self.path / "FAIL.TXT").unlink(missing_ok=True)
        if self._failures:
            (self.path / "FAIL.TXT").write_text(self._failures.pop(0))
        file.unlink()
