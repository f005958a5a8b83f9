# The radio. Nobody asks and nobody acknowledges: each board repeats its latest value for ever,
# quickly when it is new and then more slowly. So lost packets and restarts put themselves right.
#
# Every value travels with a tag, which says what pattern of inputs it was worked out for.
import radio
import random
import struct
from microbit import running_time
import settings

NOTHING = -1  # the tag of a board that has no value
NOBODY = 255  # whom a board blames when it is not kept waiting

message = None


def start():
    # The latest from each board, and when it came. A V1 has room once all files are compiled.
    global tags, values, blames, heard
    count = max(settings.HEARS[-1], settings.ME) + 1
    tags, values, blames = [NOTHING] * count, [0] * count, [NOBODY] * count
    heard = [running_time()] * count
    random.seed(settings.NETWORK + settings.ME)
    radio.config(channel=settings.CHANNEL, group=settings.NETWORK % 256, queue=8, length=40)
    radio.on()


def say(tag, numbers, blame=NOBODY):
    global message, gap, due
    me = settings.ME
    tags[me], values[me] = tag, numbers[0]
    packet = struct.pack(settings.PACKET, me, settings.NETWORK, blame, tag, *numbers)
    if packet != message:
        message, gap, due = packet, settings.GAP, 0


def speak():
    global gap, due
    now = heard[settings.ME] = running_time()
    if message and now >= due:
        radio.send_bytes(message)
        # Two boards that collide must not try again at the same moment.
        due = now + gap // 2 + random.randrange(gap)
        gap = min(gap + gap // 4, settings.HEARTBEAT)


def listen():
    hears, size = settings.HEARS, struct.calcsize(settings.PACKET)
    for _ in range(16):
        packet = radio.receive_bytes()
        if packet is None:
            return
        if len(packet) == size and packet[0] in hears:
            board, network, blame, tag, *numbers = struct.unpack(settings.PACKET, packet)
            if network == settings.NETWORK:
                if tag in tags:  # Long numbers take heap, so keep one of each.
                    tag = tags[tags.index(tag)]
                blames[board], tags[board], values[board] = blame, tag, numbers[settings.SLOT]
                heard[board] = running_time()
