"""Just enough of the nRF51 and nRF52 peripherals to keep the real firmware running.

Every peripheral has 4 KB of registers laid out alike: writing to a task (below 0x100) starts
something, an event (0x100 to 0x17C) reports something, and an enabled event raises an interrupt.
"""

import collections
import struct

EVENTS = range(0x100, 0x180)
SHORTS, INTEN, INTENSET, INTENCLR = 0x200, 0x300, 0x304, 0x308


class Peripheral:
    """Remembers what is written to it. `always` holds registers that read as a constant."""

    def __init__(self, chip, always=()):
        self.chip = chip
        self.always = dict(always)
        self.registers = collections.defaultdict(int)
        self.events = 0
        self.enabled_events = 0

    def fire(self, *events):
        for event in events:
            self.events |= 1 << (event - EVENTS.start) // 4

    def fired(self, event):
        return self.events >> (event - EVENTS.start) // 4 & 1

    def read(self, offset):
        if offset in self.always:
            return self.always[offset]
        if offset in EVENTS:
            return self.fired(offset)
        if offset in (INTEN, INTENSET, INTENCLR):
            return self.enabled_events
        return self.registers[offset]

    def write(self, offset, value):
        if offset < EVENTS.start:
            self.start(offset)
        elif offset in EVENTS:
            self.events &= ~(1 << (offset - EVENTS.start) // 4)
        elif offset == INTEN:
            self.enabled_events = value
        elif offset == INTENSET:
            self.enabled_events |= value
        elif offset == INTENCLR:
            self.enabled_events &= ~value
        else:
            self.registers[offset] = value
            self.changed(offset, value)

    def start(self, task):
        """A task was triggered."""

    def changed(self, offset, value):
        """A plain register was written."""


class RandomNumbers(Peripheral):
    VALUE = 0x508

    def read(self, offset):
        return self.chip.random.randrange(256) if offset == self.VALUE else 1


class Voltmeter(Peripheral):
    """A V2's analogue input. MakeCode's run time marks a buffer, and waits for samples in it."""

    BUFFER, SAMPLES = 0x62C, 0x630

    def start(self, task):
        if count := self.registers[self.SAMPLES]:
            self.chip.cpu.mem_write(self.registers[self.BUFFER], bytes(2 * count))


class SoundOutput(Peripheral):
    """A PWM unit, which the firmware only ever waits on to stop."""

    STOP, STOPPED = 0x004, 0x104

    def start(self, task):
        if task == self.STOP:
            self.fire(self.STOPPED)


class FlashController(Peripheral):
    READY, READY_NEXT, ERASE_PAGE = 0x400, 0x408, 0x508

    def __init__(self, chip):
        super().__init__(chip, {self.READY: 1, self.READY_NEXT: 1})

    def changed(self, offset, value):
        if offset == self.ERASE_PAGE:
            self.chip.cpu.mem_write(value, b"\xff" * self.chip.model.page_size)


class Timer(Peripheral):
    START, STOP, CLEAR, SHUTDOWN, CAPTURE = 0x000, 0x004, 0x00C, 0x010, 0x040
    COMPARED, BIT_MODE, PRESCALER, COMPARE = 0x140, 0x508, 0x510, 0x540
    MASKS = (0xFFFF, 0xFF, 0xFFFFFF, 0xFFFFFFFF)
    CHANNELS = 6

    running = False
    count = 0.0
    compared_up_to = 0

    def start(self, task):
        if task in (self.START, self.STOP, self.SHUTDOWN):
            self.running = task == self.START
        elif task == self.CLEAR:
            self.count, self.compared_up_to = 0.0, 0
        elif task >= self.CAPTURE:
            self.count += 1  # The clock stands still within a slice: let busy waits end.
            self.registers[self.COMPARE + task - self.CAPTURE] = int(self.count) & self.mask()

    def mask(self):
        return self.MASKS[self.registers[self.BIT_MODE] & 3]

    def advance(self, microseconds):
        self.count += microseconds * 16 / 2 ** self.registers[self.PRESCALER]
        before, self.compared_up_to = self.compared_up_to, int(self.count)
        ticks, mask = self.compared_up_to - before, self.mask()
        for channel in range(self.CHANNELS):
            if (self.registers[self.COMPARE + 4 * channel] - before - 1) & mask < ticks:
                self.fire(self.COMPARED + 4 * channel)
                if self.registers[SHORTS] >> channel & 1:
                    self.start(self.CLEAR)


class Radio(Peripheral):
    TX_ENABLE, RX_ENABLE, START, DISABLE = 0x000, 0x004, 0x008, 0x010
    READY, END, DISABLED = 0x100, 0x10C, 0x110
    CRC_GOOD, PACKET, FREQUENCY, RATE = 0x400, 0x504, 0x508, 0x510
    PACKET_FORMAT, ADDRESS, GROUP = 0x518, 0x51C, 0x524

    state = "off"

    def __init__(self, chip):
        super().__init__(chip, {self.CRC_GOOD: 1})
        self.outbox = []

    def tuning(self):
        return tuple(
            self.registers[r] for r in (self.FREQUENCY, self.RATE, self.ADDRESS, self.GROUP)
        )

    def start(self, task):
        if task in (self.TX_ENABLE, self.RX_ENABLE):
            self.state = "ready to send" if task == self.TX_ENABLE else "ready to listen"
            self.fire(self.READY)
        elif task == self.DISABLE:
            self.state = "off"
            self.fire(self.DISABLED)
        elif task == self.START:
            following = {"ready to send": "sending", "ready to listen": "listening"}
            self.state = following.get(self.state, self.state)

    def read(self, offset):
        if offset == self.END and self.state == "sending":  # The driver waits here for the end.
            memory, start = self.chip.cpu.mem_read, self.registers[self.PACKET]
            self.outbox.append((self.tuning(), bytes(memory(start + 1, memory(start, 1)[0]))))
            self.state = "ready to send"
            self.fire(self.END)
        return super().read(offset)

    def hear(self, tuning, packet):
        if self.state == "listening" and tuning == self.tuning():
            longest = self.registers[self.PACKET_FORMAT] & 0xFF
            received = bytes([len(packet)]) + packet[:longest]
            self.chip.cpu.mem_write(self.registers[self.PACKET], received)
            self.state = "ready to listen"
            self.fire(self.END)


class SerialV1(Peripheral):
    """A byte at a time, through two registers."""

    RECEIVED, SENT, BYTE_IN, BYTE_OUT = 0x108, 0x11C, 0x518, 0x51C

    def changed(self, offset, value):
        if offset == self.BYTE_OUT:
            self.chip.printed.append(value & 0xFF)
            self.fire(self.SENT)

    def receive(self, byte):
        self.registers[self.BYTE_IN] = byte
        self.fire(self.RECEIVED)


class SerialV2(Peripheral):
    """Straight to and from buffers in memory."""

    START_IN, START_OUT, STOP_OUT = 0x000, 0x008, 0x00C
    RECEIVED, IN_FULL, SENT, OUT_DONE, OUT_STOPPED = 0x108, 0x110, 0x11C, 0x120, 0x158
    IN_BUFFER, IN_SIZE, IN_AMOUNT, OUT_BUFFER, OUT_SIZE = 0x534, 0x538, 0x53C, 0x544, 0x548

    filled = 0

    def start(self, task):
        if task == self.START_IN:
            self.filled = 0
        elif task == self.START_OUT:
            start, size = self.registers[self.OUT_BUFFER], self.registers[self.OUT_SIZE]
            self.chip.printed += self.chip.cpu.mem_read(start, size)
            self.fire(self.SENT, self.OUT_DONE)
        elif task == self.STOP_OUT:
            self.fire(self.OUT_STOPPED)

    def receive(self, byte):
        self.chip.cpu.mem_write(self.registers[self.IN_BUFFER] + self.filled, bytes([byte]))
        self.filled += 1
        self.fire(self.RECEIVED)
        if self.filled == self.registers[self.IN_SIZE]:
            self.registers[self.IN_AMOUNT], self.filled = self.filled, 0
            self.fire(self.IN_FULL)


class SensorBusV1(Peripheral):
    """I2C a byte at a time, with the MMA8653 accelerometer and MAG3110 compass on it."""

    STOPPED, RECEIVED, SENT, BYTE_IN, BYTE_OUT = 0x104, 0x108, 0x11C, 0x518, 0x51C

    register = 0

    def __init__(self, chip):
        super().__init__(chip, {self.STOPPED: 1, self.RECEIVED: 1, self.SENT: 1})

    def changed(self, offset, value):
        if offset == self.BYTE_OUT:
            self.register = value

    def read(self, offset):
        if offset != self.BYTE_IN:
            return super().read(offset)
        readings = struct.pack(">3h", *(16 * axis for axis in self.chip.acceleration))
        contents = {0x07: 0xC4, 0x0D: 0x5A, **dict(enumerate(readings, start=1))}
        self.register += 1
        return contents.get(self.register - 1, 0)


class SensorBusV2(Peripheral):
    """I2C through buffers in memory, with the LSM303's accelerometer and compass on it."""

    START_IN, START_OUT, STOP = 0x000, 0x008, 0x014
    STOPPED, ERROR, SUSPENDED, LAST_IN, LAST_OUT = 0x104, 0x124, 0x148, 0x15C, 0x160
    ERROR_SOURCE, IN_BUFFER, IN_SIZE, OUT_BUFFER, OUT_SIZE = 0x4C4, 0x534, 0x538, 0x544, 0x548
    DEVICE, ACCELEROMETER, COMPASS = 0x588, 0x19, 0x1E
    READ_AFTER_WRITE, NOBODY_THERE = 1 << 7, 2

    register = 0

    def read(self, offset):
        return 1 - self.fired(self.ERROR) if offset == self.SUSPENDED else super().read(offset)

    def start(self, task):
        if task == self.STOP:
            self.fire(self.STOPPED)
        elif task in (self.START_IN, self.START_OUT):
            self.transfer(writing=task == self.START_OUT)

    def transfer(self, writing):
        registers, cpu = self.registers, self.chip.cpu
        readings = struct.pack("<3h", *(16 * axis for axis in self.chip.acceleration))
        devices = {  # Each gives its identity, and says that it has a new reading.
            self.ACCELEROMETER: {0x0F: 0x33, 0x27: 0x0F, **dict(enumerate(readings, start=0x28))},
            self.COMPASS: {0x4F: 0x40, 0x67: 0x0F},
        }
        if writing:
            if registers[self.OUT_SIZE]:
                self.register = cpu.mem_read(registers[self.OUT_BUFFER], 1)[0] & 0x7F
            self.fire(self.LAST_OUT)
        if not writing or registers[SHORTS] & self.READ_AFTER_WRITE:
            contents = devices.get(registers[self.DEVICE], {})
            wanted = range(self.register, self.register + registers[self.IN_SIZE])
            cpu.mem_write(registers[self.IN_BUFFER], bytes(contents.get(r, 0) for r in wanted))
            self.fire(self.LAST_IN)
        if registers[self.DEVICE] in devices:
            self.fire(self.STOPPED)
        else:
            registers[self.ERROR_SOURCE] = self.NOBODY_THERE
            self.fire(self.ERROR)
