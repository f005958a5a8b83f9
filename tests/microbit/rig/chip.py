"""A micro:bit's processor on Unicorn, from power on: one instruction a cycle, in slices of time."""

import collections
import struct
from dataclasses import dataclass, replace

import unicorn
from unicorn import arm_const as arm

from tests.microbit.rig import peripherals as parts

SLICE = 250  # microseconds; interrupts and packets arrive between slices
BYTES_PER_SLICE = 3  # 115,200 baud
RAM, FACTORY_DATA, USER_DATA = 0x2000_0000, 0x1000_0000, 0x1000_1000
PERIPHERALS, PINS, SYSTEM, ROM_TABLE = 0x4000_0000, 0x5000_0000, 0xE000_0000, 0xF000_0000
HANDLER_RETURN = 0x0FFF_0000  # interrupt handlers return to this address, which ends their run
BOOT_RECORD = b"\xc0\x07\0\0"  # how a V1's flash starts if, as MakeCode's, it has a Bluetooth stack
WAIT_FOR_EVENT, WAIT_FOR_INTERRUPT = b"\x20\xbf", b"\x30\xbf"


@dataclass(frozen=True)
class ChipModel:
    core: int
    megahertz: int
    flash_size: int
    page_size: int
    ram_size: int
    vector_table: int  # V2 starts at MicroPython itself, past the Bluetooth stack
    button_pins: dict
    idle_pins: int  # The sensors' "new reading" pins are held active.
    serial: type
    sensor_bus: type


MODELS = {
    1: ChipModel(
        arm.UC_CPU_ARM_CORTEX_M0, 16, 0x40000, 1024, 0x4000, 0,
        {"a": 17, "b": 26}, 0xEFFF_FFFF, parts.SerialV1, parts.SensorBusV1,
    ),
    2: ChipModel(
        arm.UC_CPU_ARM_CORTEX_M4, 64, 0x80000, 4096, 0x20000, 0x1C000,
        {"a": 14, "b": 23}, 0xFDFF_FFFF, parts.SerialV2, parts.SensorBusV2,
    ),
}  # fmt: skip


class SystemControl:
    """The core's own registers: the interrupt controller, and the cycle counter."""

    ENABLE, DISABLE, SET_PENDING, CLEAR_PENDING = 0xE100, 0xE180, 0xE200, 0xE280
    VECTOR_TABLE, RESET, CYCLES = 0xED08, 0xED0C, 0x1004

    def __init__(self, vector_table):
        self.registers = collections.defaultdict(int, {self.VECTOR_TABLE: vector_table})
        self.enabled = self.pending = 0

    def read(self, offset):
        if offset & ~4 == self.ENABLE:
            return self.enabled >> 8 * (offset & 4) & 0xFFFF_FFFF
        if offset == self.CYCLES:
            self.registers[offset] += 1000
        return self.registers[offset] & 0xFFFF_FFFF

    def write(self, offset, value):
        self.registers[offset] = value
        register, lines = offset & ~4, value << 8 * (offset & 4)  # Lines 32 to 63 are a word on.
        if register == self.ENABLE:
            self.enabled |= lines
        elif register == self.DISABLE:
            self.enabled &= ~lines
        elif register == self.SET_PENDING:
            self.pending |= lines
        elif register == self.CLEAR_PENDING:
            self.pending &= ~lines


class Chip:
    def __init__(self, version, memory, random):
        """`memory` maps addresses to what the flash holds there."""
        self.model = MODELS[version]
        if version == 1 and memory.get(0, b"")[:4] == BOOT_RECORD:
            self.model = replace(self.model, vector_table=0x18000)
        self.random = random
        self.printed, self.typed = bytearray(), collections.deque()
        self.pins = self.model.idle_pins
        self.acceleration = (0, 0, -1000)
        self.system = SystemControl(self.model.vector_table)
        self._fit_peripherals()
        self._map_memory(memory)
        self._reset()

    def _reset(self):
        self.system.registers[SystemControl.RESET] = 0
        self.cpu.reg_write(arm.UC_ARM_REG_SP, self._word(self.model.vector_table))
        self.next_instruction = self._word(self.model.vector_table + 4)
        self.asleep = False

    def _fit_peripherals(self):
        """A peripheral's number is both its place in memory and its interrupt line."""
        clocks_running = dict.fromkeys(parts.EVENTS, 1) | {0x40C: 0x10001, 0x418: 0x10001}
        measurement_done = dict.fromkeys((0x100, 0x104, 0x110, 0x114), 1)
        self.radio, self.serial = parts.Radio(self), self.model.serial(self)
        self.timers = {number: parts.Timer(self) for number in (8, 9, 10, 26, 27)}
        self.parts = {
            **{number: parts.Peripheral(self) for number in range(64)},
            **{number: parts.SoundOutput(self) for number in (28, 33, 34, 45)},
            **{number: self.model.sensor_bus(self) for number in (3, 4)},
            **self.timers,
            0: parts.Peripheral(self, clocks_running),
            1: self.radio,
            2: self.serial,
            7: parts.Voltmeter(self, measurement_done),
            12: parts.Peripheral(self, measurement_done),
            13: parts.RandomNumbers(self),
            30: parts.FlashController(self),
        }
        self.interrupters = [(n, self.parts[n]) for n in (1, 2, *self.timers)]

    def _map_memory(self, memory):
        model = self.model
        cpu = self.cpu = unicorn.Uc(
            unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS
        )
        cpu.ctl_set_cpu_model(model.core)
        for start, size in ((0, model.flash_size), (FACTORY_DATA, 0x2000)):
            cpu.mem_map(start, size)
            cpu.mem_write(start, b"\xff" * size)
        for start, size in ((RAM, model.ram_size), (ROM_TABLE, 0x1000), (HANDLER_RETURN, 0x1000)):
            cpu.mem_map(start, size)
        for start, content in memory.items():
            cpu.mem_write(start, content)
        pages = model.flash_size // model.page_size
        cpu.mem_write(FACTORY_DATA + 0x10, struct.pack("<II", model.page_size, pages))
        self._map(PERIPHERALS, 0x40000, self._read_peripheral, self._write_peripheral)
        self._map(PINS, 0x1000, self._read_pins, lambda offset, value: None)
        self._map(SYSTEM, 0x10000, self.system.read, self.system.write)
        cpu.hook_add(unicorn.UC_HOOK_INTR, self._bluetooth_call)
        cpu.mem_protect(0, model.flash_size, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        cpu.hook_add(unicorn.UC_HOOK_MEM_WRITE_PROT, self._write_flash)

    def _write_flash(self, cpu, access, address, size, value, data):
        """A write can only clear bits. A V2 relies on that to write one byte of a word."""
        before = int.from_bytes(cpu.mem_read(address, size), "little")
        cpu.mem_write(address, (before & value).to_bytes(size, "little"))
        return True

    def _map(self, start, size, read, write):
        def on_read(cpu, offset, size, data):
            return read(offset)

        def on_write(cpu, offset, size, value, data):
            write(offset, value)

        self.cpu.mmio_map(start, size, on_read, None, on_write, None)

    def _read_peripheral(self, offset):
        return self.parts[offset >> 12].read(offset & 0xFFF)

    def _write_peripheral(self, offset, value):
        self.parts[offset >> 12].write(offset & 0xFFF, value)

    def _read_pins(self, offset):
        return {0x510: self.pins, 0x810: 0xFFFF_FFFF}.get(offset, 0)

    def _bluetooth_call(self, cpu, exception, data):
        """Answer the firmware's calls to the Bluetooth stack: it is off, and all is well."""
        supervisor_call, is_enabled = 2, 0x12
        place = cpu.reg_read(arm.UC_ARM_REG_PC)
        if exception != supervisor_call:
            raise RuntimeError(f"The processor faulted with exception {exception} at {place:#x}")
        if cpu.mem_read(place - 2, 1)[0] == is_enabled:
            cpu.mem_write(cpu.reg_read(arm.UC_ARM_REG_R0), b"\0")
        cpu.reg_write(arm.UC_ARM_REG_R0, 0)

    def _word(self, address):
        return struct.unpack("<I", self.cpu.mem_read(address, 4))[0]

    def flash(self):
        """What survives a power cut."""
        regions = ((0, self.model.flash_size), (USER_DATA, 0x1000))
        return {start: bytes(self.cpu.mem_read(start, size)) for start, size in regions}

    def run_slice(self):
        if not self.asleep:
            self._execute()
        if self.system.registers[SystemControl.RESET] & 4:  # A new V2 sets itself up, and resets.
            self._reset()
        for timer in self.timers.values():
            if timer.running:
                timer.advance(SLICE)
        self._take_interrupts()
        for _ in range(min(BYTES_PER_SLICE, len(self.typed))):
            if self.cpu.reg_read(arm.UC_ARM_REG_PRIMASK):
                break  # Interrupts are off for a moment, which must not last for three bytes.
            self.serial.receive(self.typed.popleft())
            self._take_interrupts()

    def _execute(self):
        cpu, instructions = self.cpu, SLICE * self.model.megahertz
        try:
            cpu.emu_start(self.next_instruction | 1, HANDLER_RETURN, count=instructions)
        except unicorn.UcError:  # Unicorn takes "wait for event" for an unknown instruction.
            if cpu.mem_read(cpu.reg_read(arm.UC_ARM_REG_PC) - 2, 2) != WAIT_FOR_EVENT:
                raise
        self.next_instruction = cpu.reg_read(arm.UC_ARM_REG_PC)
        last_instruction = cpu.mem_read(self.next_instruction - 2, 2)
        self.asleep = last_instruction in (WAIT_FOR_EVENT, WAIT_FOR_INTERRUPT)

    def _take_interrupts(self):
        raised = self.system.pending
        for line, part in self.interrupters:
            if part.events & part.enabled_events:
                raised |= 1 << line
        raised &= self.system.enabled
        if not raised:
            return
        self.asleep = False
        if not self.cpu.reg_read(arm.UC_ARM_REG_PRIMASK):
            self.system.pending &= ~raised
            for line in range(raised.bit_length()):
                if raised >> line & 1:
                    self._run_handler(line)

    def _run_handler(self, line):
        cpu = self.cpu
        interrupted = cpu.context_save()
        handler = self._word(self.system.read(SystemControl.VECTOR_TABLE) + 4 * (16 + line))
        cpu.reg_write(arm.UC_ARM_REG_SP, (cpu.reg_read(arm.UC_ARM_REG_SP) - 32) & ~7)
        cpu.reg_write(arm.UC_ARM_REG_LR, HANDLER_RETURN | 1)
        cpu.emu_start(handler, HANDLER_RETURN, count=2_000_000)
        if cpu.reg_read(arm.UC_ARM_REG_PC) != HANDLER_RETURN:
            raise RuntimeError(f"The handler of interrupt {line} never returned")
        cpu.context_restore(interrupted)
