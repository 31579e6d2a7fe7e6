"""One static link under `exhaustive`, slot by slot, with no SimPy and no looking ahead."""

import itertools
import math

SSB_SYMBOLS = [
    first + 28 * n
    for n in (0, 1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 15, 16, 17, 18)
    for first in (4, 8, 16, 20)
]
ALIGN = ("sweep", "narrow lead", "narrow follower")
TRACK = ("nudge lead", "nudge follower")


def ring(level):
    """A level's codewords in clockwise order: the front panel's, then the rear's."""
    return [120 * panel + 2**level - 8 + sector for panel in (0, 1) for sector in range(2**level)]


def near(beam, reach):
    beams = next(ring(level) for level in (3, 4, 5, 6) if beam in ring(level))
    return [beams[(beams.index(beam) + step) % len(beams)] for step in range(-reach, reach + 1)]


def narrower(beam):
    return [ring(6)[(8 * ring(3).index(beam) + step) % 128] for step in range(-2, 10)]


class LiteralLink:
    """`snr_db[lead, follower]` is the open channel's, and `loss_db(slot)` is taken from it."""

    def __init__(self, snr_db, levels_db, loss_db, uplink_ok):
        self.open_db, self.loss_db, self.uplink_ok = snr_db, loss_db, uplink_ok
        self.threshold_db, self.data_db, self.failure_db, self.detection_db, self.control_db = (
            levels_db
        )
        self.trace, self.good_slots, self.symbols = [], 0, 0
        self.beams, self.tracking, self.wake = None, False, True
        self.procedure = self.stage = None
        self.csi_rs_sent = {}

    def run(self, start, end):
        self.note(start, "formed")
        snr_db, flips, instances = {}, False, []
        for slot in range(start, end):
            self.timers(slot, self.tracking or flips)
            if flips:
                self.tracking, instances = not self.tracking, []
                self.note(slot, "aligned" if self.tracking else "beam_failure")
                self.wake |= not self.tracking
            if self.wake or slot % 10 == 0:
                self.decide(slot)

            snr_db[slot] = self.snr_db(slot, self.beams) if self.beams else -math.inf
            self.good_slots += self.tracking and snr_db[slot] >= self.threshold_db
            flips = (
                not self.tracking and snr_db[slot] >= self.data_db and self.uplink_ok(slot // 10)
            )
            if self.tracking and slot % 2 and max(snr_db[slot], snr_db[slot - 1]) < self.failure_db:
                expired = not instances or slot - instances[-1] > 8
                instances = [slot] if expired else [*instances, slot]
                flips = len(instances) == 3
            self.send(slot, self.tracking or flips)
        return self.trace

    def note(self, time_ms, event):
        self.trace.append((round(time_ms, 4), event))

    def snr_db(self, slot, beams):
        return self.open_db[beams] - self.loss_db(slot)

    def decide(self, slot):
        self.wake = False
        sweeping = self.stage == "probe" and self.steps[0] == "sweep"
        if not self.tracking:
            wanted = ALIGN
        elif sweeping or (self.procedure is None and slot - self.refined >= 20):
            wanted = TRACK
        else:
            return
        self.refined = slot
        if wanted != self.procedure:
            self.note(slot, "started")
            self.procedure = self.steps = wanted
            self.codebook(slot)

    def codebook(self, slot):
        step = self.steps[0]
        if step == "sweep":
            leads = followers = ring(3)
        else:
            leads, followers = [self.beams[0]], [self.beams[1]]
            beam = self.beams["follower" in step]
            options = narrower(beam) if beam in ring(3) else near(beam, 1)
            leads, followers = (options, followers) if "lead" in step else (leads, options)
        self.queue = [(a, b) for b, a in itertools.product(followers, leads)]
        self.stage, self.heard, self.tries = "probe", [], 0
        self.first_burst = math.ceil(slot / 20) * 20

    def send(self, slot, aligned):
        if self.stage == "report" and slot == self.due - 1:
            self.symbols += 2
            beams = self.beams if self.tracking else self.winner
            self.carried = self.snr_db(slot, beams) >= self.control_db
        if self.stage != "probe":
            return
        if self.steps[0] == "sweep":
            ours = [s % 112 for s in SSB_SYMBOLS if s // 112 == slot % 20]
            symbols, length = (ours if slot >= self.first_burst else []), 4
        else:
            room = min(16, 64 - self.csi_rs_sent.get(slot // 10, 0), len(self.queue))
            self.csi_rs_sent[slot // 10] = self.csi_rs_sent.get(slot // 10, 0) + room
            symbols, length = [7 * k + 6 for k in range(room)], 1
        for symbol in symbols:
            beams = self.queue.pop(0)
            self.symbols += length
            if self.snr_db(slot, beams) >= self.detection_db:
                self.heard.append((self.snr_db(slot, beams), beams))
            if not self.queue:
                now = slot + (symbol + length) / 112
                self.note(now, "measured")
                self.winner = max(self.heard, default=(0, None))[1]
                if "follower" in self.steps[0] or not self.heard:
                    self.use(now, aligned)
                else:
                    self.stage, self.due = "report", slot + 2
                return

    def timers(self, slot, aligned):
        if self.stage not in ("report", "switch", "try") or self.due != slot:
            return
        if self.stage == "try":
            self.finish(slot)
        elif self.stage == "switch":
            self.note(slot, "switched")
            self.adopt(slot, aligned)
        elif self.carried and self.uplink_ok((slot - 1) // 10):
            self.note(slot, "reported")
            self.use(slot, aligned)
        else:
            self.note(slot, "report_lost")
            self.tries += 1
            self.due = math.ceil(slot / 10) * 10 + 1
            if self.tries == 4:
                self.finish(slot)

    def use(self, now, aligned):
        if not self.heard:
            self.finish(now)
            return
        if not self.beams or self.winner[0] != self.beams[0]:
            self.stage, self.due = "switch", now + 3
        else:
            self.adopt(now, aligned)

    def adopt(self, now, aligned):
        self.beams, self.steps = self.winner, self.steps[1:]
        if self.steps:
            self.codebook(math.ceil(now))
        elif aligned:
            self.finish(now)
        else:
            self.stage, self.due = "try", math.ceil(now) + 1

    def finish(self, now):
        self.note(now, "finished")
        self.wake |= self.procedure == ALIGN
        self.procedure = self.stage = None
