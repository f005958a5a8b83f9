"""Universal .hex files: MicroPython for both V1 and V2, with a board's files inside."""

import functools
import io
from collections.abc import Mapping
from pathlib import Path

import micropython_microbit_fs as firmware
from intelhex import IntelHex
from micropython_microbit_fs import filesystem
from pydantic import TypeAdapter
from universal_hex import BoardId, IndividualHex, create_uhex, ihex
from universal_hex import __version__ as converter_version

from glassnet.files import cached

FILE_SPACE = 20_480  # bytes on a V2, which has less than a V1
_VERSIONS = {BoardId.V1: 1, BoardId.V2: 2}


def space_needed(files: Mapping[str, bytes]) -> int:
    """The bytes that these files take up in a board's file system."""
    return sum(filesystem.calculate_file_size(name, content) for name, content in files.items())


def universal_hex(files: Mapping[str, bytes]) -> str:
    """One file that runs `main.py` on either version of the board.

    Only the file system differs from board to board. So the firmware, which takes most of a
    second to convert, is kept in the cache with a blank file system for each board to fill in.
    """
    text = _blank_universal_hex()
    for board in _VERSIONS:
        before, after = text.split(_blank_records(board))
        text = before + _file_system_records(board, files) + after
    return text


@functools.cache
def _blank_universal_hex() -> str:
    def make() -> bytes:
        sections = []
        for board in _VERSIONS:
            memory = IntelHex(io.StringIO(_firmware(board)))
            memory.merge(_file_system(board, {}))
            sections.append(IndividualHex(_intel_hex(memory), board))
        return str(create_uhex(sections)).encode("ascii")

    return cached("microbit/blank", _edition, make).decode("ascii")


@functools.cache
def _blank_records(board: BoardId) -> str:
    return _file_system_records(board, {})


@functools.cache
def _layout(board: BoardId) -> firmware.DeviceInfo:
    as_json = TypeAdapter(firmware.DeviceInfo)

    def make() -> bytes:
        return as_json.dump_json(firmware.get_device_info(_firmware(board)))

    return as_json.validate_json(cached(f"microbit/layout-{_VERSIONS[board]}", _edition, make))


def _firmware(board: BoardId) -> str:
    return str(firmware.get_bundled_hex(_VERSIONS[board]).content)


@functools.cache
def _edition() -> bytes:
    """All that the cached parts are made from, and by."""
    texts = (firmware.__version__, converter_version, *map(_firmware, _VERSIONS))
    return "\n".join(texts).encode() + Path(__file__).read_bytes()


def _file_system(board: BoardId, files: Mapping[str, bytes]) -> IntelHex:
    """Every byte of it, so that flashing also wipes what an earlier program saved."""
    layout = _layout(board)
    start, end = filesystem.get_fs_start_address(layout), filesystem.get_fs_end_address(layout)
    memory = IntelHex()
    memory.frombytes(b"\xff" * (end - start), offset=start)
    filesystem.add_files_to_hex(memory, layout, dict(files))
    return memory


def _file_system_records(board: BoardId, files: Mapping[str, bytes]) -> str:
    """The file system's lines, as they stand in that board's section of a universal file."""
    _first_address, *records, _end_of_file = _intel_hex(_file_system(board, files)).split()
    if board == BoardId.V2:  # A record type of its own makes a V1 skip them.
        records = [
            ihex.convert_record_to(record, ihex.RecordType.CustomData)
            if ihex.get_record_type(record) == ihex.RecordType.Data
            else record
            for record in records
        ]
    return "\n".join(records)


def _intel_hex(memory: IntelHex) -> str:
    text = io.StringIO()
    memory.write_hex_file(text)
    return text.getvalue()
