"""A procedure as a SimPy process: probe, report, switch, and on to the next step.

Links that start a procedure together are a group, and share one process. Where their ways part
(more probes, a lost report, no beam to switch), some skip ahead as a group of their own.
"""

from collections.abc import Generator
from itertools import count

import numpy as np
from simpy.events import Event, ProcessGenerator

from netsim.core.timebase import FRAME_SLOTS, SLOT_NS
from netsim.protocol import steps
from netsim.protocol.links import Links
from netsim.protocol.plans import Plan
from netsim.protocol.rules.interface import BeamMeasurements
from netsim.protocol.rules.standard import AlwaysReport
from netsim.protocol.tables import HEARD, REPORT
from netsim.records.slots import TRACKING

# The stages of each step, and then those of the procedure's end.
_ADMIT, _PROBE, _LISTEN, _REPORT, _DELIVER, _SWITCH, _ADOPT, _NEXT = range(8)
_CONFIRM, _STOP, _GONE = range(8, 11)


class Procedures:
    def __init__(self, links: Links) -> None:
        self._links, self._env, self._state = links, links.env, links.state
        self._protocol, access = links.world.scenario.protocol, links.world.scenario.access
        self._ruling = links.rules.report
        self._request_ms = int(self._ruling.rule.request_ms)
        self.new_group, self._cells = count(1).__next__, bool(links.world.nodes.cells)
        self._patience_slots = 2 * access.occasion_period_ms + 3 * access.message_gap_ms + 2

    def start(self, group: int, plan: Plan) -> None:
        self._note(group, "started")
        self._env.process(self._run(group, plan, 0, _ADMIT if plan.steps else _STOP))

    def _run(self, group: int, plan: Plan, number: int, stage: int) -> ProcessGenerator:
        """Take a group through a procedure, from some stage of its step `number`."""
        links, state, protocol = self._links, self._state, self._protocol
        done_ns = 0

        def skip(test: int, to: int) -> int:
            """Links that pass a test skip to a stage. Returns this group's stage."""
            nonlocal done_ns
            other = self.new_group()
            stayed, left, done_ns = steps.split(state, group, test, other)
            if stayed and left:
                self._env.process(self._run(other, plan, number, to))
            return stage if stayed else to if left else _GONE

        def await_access(then: int) -> Generator[Event, None, int]:
            """For as long as two attempts at it may take."""
            for _ in range(self._patience_slots):
                if (reached := skip(steps.ADMITTED, then)) != stage:
                    return reached
                yield links.until(links.now_ns // SLOT_NS + 1)
            return _STOP if (reached := skip(steps.ADMITTED, then)) == stage else reached

        while stage < _CONFIRM:
            step = plan.steps[number]
            if stage <= _ADMIT and self._cells and not step.period_slots:
                stage = yield from await_access(_PROBE)
            if stage <= _PROBE:
                steps.schedule(state, links.lists, group, step, links.next_slot, links.burst)
            while stage <= _LISTEN:  # a busy node may put probes off
                stage = skip(steps.LATER, _LISTEN)
                if stage == _GONE or done_ns <= links.now_ns:
                    break
                yield self._env.timeout(done_ns - links.now_ns)
                if not links.settings.shared:
                    break
            if stage <= _LISTEN:
                self._note(group, "measured" if done_ns else "")
                if type(self._ruling.rule) is not AlwaysReport:
                    self._consult_rule(group)
                stage = skip(steps.NO_REPORT, _DELIVER)
            tries = 0
            while stage <= _REPORT:
                slot = links.next_slot
                # A report that was lost is sent again in the next frame.
                slot += -slot % FRAME_SLOTS if tries else self._request_ms
                steps.send_report(state, group, slot)
                yield links.until(slot + protocol.report_ms)
                self._note(group, "reported", "report_lost")
                stage, tries = skip(steps.REPORTED, _DELIVER), tries + 1
                if stage <= _REPORT and tries == protocol.report_tries:
                    stage = _STOP
            if stage <= _DELIVER:
                steps.deliver(state, links.lists, group, links.settings, links.next_slot)
                stage = skip(steps.UNHEARD, _STOP) if step.use_strongest else _NEXT
            if stage <= _DELIVER:
                stage = skip(steps.NO_SWITCH, _ADOPT)
            if stage <= _SWITCH:
                if self._cells:
                    steps.indicate(state, group, links.next_slot)
                yield links.until(links.next_slot + max(protocol.switch_ms, self._cells))
                self._note(group, "switched")
            if stage <= _ADOPT:
                steps.adopt(state, links.tables.codewords, group)
            if stage <= _NEXT and number + 1 < len(plan.steps):
                number, stage = number + 1, _ADMIT
            elif stage <= _NEXT:
                # New beams get one slot to confirm, so that the controller learns the outcome.
                stage = skip(steps.CONFIRMED, _STOP) if step.use_strongest else _STOP
                if stage <= _NEXT:
                    stage = (yield from await_access(_CONFIRM)) if self._cells else _CONFIRM

        if stage == _CONFIRM:
            yield links.until(links.next_slot + 1)
        if stage != _GONE:
            self._note(group, "finished")
            steps.finish(state, group, plan.wake)
            links.wake_due |= plan.wake

    def _consult_rule(self, group: int) -> None:
        """Withhold the reports that the rule does not trigger. Aligning links always report."""
        ruling, state, lists = self._ruling, self._state, self._links.lists
        rows = np.flatnonzero((state["step"]["group"] == group) & (state["phase"] == TRACKING))
        if not len(rows := rows[[steps.wants_report(state[it]) for it in rows]]):
            return
        sender = int(state["step"]["sender"][rows[0]])
        ends = state["end"][rows]
        row, place = np.nonzero(np.arange(lists.tried.shape[2]) < ends["tries"][:, [sender]])
        noise_dbm = self._links.settings.noise_dbm - 10 * np.log10(
            ends["sensitivity"][:, 1 - sender]
        )
        rsrp_dbm = np.full((len(rows), lists.tried.shape[2]), np.nan)
        probed = (rows[row], sender, place)
        rsrp_dbm[row, lists.tried[probed]] = lists.heard_db[probed] + noise_dbm[row]
        new, beam = ruling.new(rows, state["epoch"][rows]), ends["working"][:, sender]
        seen = BeamMeasurements(self._links.next_slot, rows, new, beam, rsrp_dbm)
        for index in rows[~ruling.ask(ruling.rule.reports, seen, "b")].tolist():
            steps.withhold_report(state, index)

    def _note(self, group: int, event: str, unreported: str = "") -> None:
        if self._links.trace is not None and event:
            for index in np.flatnonzero(self._state["step"]["group"] == group).tolist():
                lost = unreported and self._state["messages"]["outcome"][index, REPORT] != HEARD
                self._links.note(index, unreported if lost else event)
