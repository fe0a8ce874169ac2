"""Sending a confirmed change to Google, so that a crash at any point loses track of nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from adscope.core.ad_account import Account
from adscope.core.changes import EXISTS, Direction, State, Step, Thing, settled
from adscope.core.errors import AdScopeError
from adscope.core.progress import Progress
from adscope.core.wording import counted
from adscope.services.google_ads import ledger, quota
from adscope.services.google_ads.turns import Turn
from adscope.sources.google_ads import account
from adscope.sources.google_ads.client import Client, pause, retrying
from adscope.sources.google_ads.errors import QUOTA, Fault, GoogleAdsError
from adscope.sources.google_ads.operations import operation

STEPS_PER_REQUEST = 500
# Validating may count against the quota as writing does.
OPERATIONS_PER_STEP = {Direction.APPLY: 2, Direction.UNDO: 1}


@dataclass
class Writer:
    turn: Turn
    client: Client
    direction: Direction
    # The account as the steps were last checked against it.
    live: Account
    progress: Progress

    def write(self, steps: list[Step]) -> None:
        """Each step ends DONE, FAILED or SKIPPED, unless an error stops them all."""
        shared_list = ""
        for thing in Thing if self.direction is Direction.APPLY else reversed(Thing):
            waiting = [step for step in steps if step.thing is thing]
            if self.direction is Direction.APPLY and thing in (Thing.NEGATIVE, Thing.ATTACHMENT):
                waiting = [replace(s, shared_list=s.shared_list or shared_list) for s in waiting]
                homeless = (step for step in waiting if not step.shared_list)
                self._record(step.to(State.FAILED, "The list was not made.") for step in homeless)
                waiting = [step for step in waiting if step.shared_list]
            while waiting:
                self.progress(f"Writing to Google Ads: {counted(len(waiting), thing)} to go")
                size = min(STEPS_PER_REQUEST, self._affordable())
                done = self._send(waiting[:size])
                waiting = waiting[size:]
                if thing is Thing.LIST and done:
                    shared_list = done[0].resource

    def _affordable(self) -> int:
        if steps := quota.left_for_writing(self.turn.db) // OPERATIONS_PER_STEP[self.direction]:
            return steps
        raise AdScopeError(QUOTA)

    def _send(self, steps: list[Step]) -> list[Step]:
        """Returns those that are done."""
        try:
            if self.direction is Direction.APPLY:
                steps = self._valid(steps)
            return self._until_answered(steps)
        except _TooLargeError as error:
            half = len(error.steps) // 2
            return self._send(error.steps[:half]) + self._send(error.steps[half:])

    def _valid(self, steps: list[Step]) -> list[Step]:
        answers = retrying(lambda: self._mutate(steps, validate_only=True))
        valid, refused = [], []
        for step, answer in zip(steps, answers, strict=True):
            if isinstance(answer, Fault) and not answer.transient:
                refused.append(self._refused(step, answer))
            else:
                valid.append(step)
        self._record(refused)
        return valid

    def _until_answered(self, steps: list[Step]) -> list[Step]:
        done: list[Step] = []
        for attempt in count():
            if not steps:
                break
            sent = [replace(s, state=State.SENDING, absent_at=self.live.read_at) for s in steps]
            self._record(sent)
            try:
                outcome = list(map(self._answered, sent, self._mutate(sent)))
                self._record(outcome)
                waiting = [step for step in outcome if step.state is State.PLANNED]
                if waiting and not pause(attempt):
                    self._record(step.to(State.FAILED, step.note) for step in waiting)
                    waiting = []
            except _TooLargeError:
                self._record(steps)
                raise
            except GoogleAdsError as error:
                if not error.unanswered:
                    self._record(steps)
                if not (error.transient and pause(attempt, error.retry_seconds)):
                    raise
                outcome = self._look(sent) if error.unanswered else steps
                waiting = [step for step in outcome if step.state is State.PLANNED]
            done += [step for step in outcome if step.state is State.DONE]
            steps = waiting
        return done

    def _look(self, sent: list[Step]) -> list[Step]:
        """A request that was not answered may have been carried out, so read before resending."""
        outcome = settled(sent, self.direction, account.read(self.client))
        self._record(outcome)
        return outcome

    def _mutate(self, steps: list[Step], *, validate_only: bool = False) -> list[str | Fault]:
        operations = [operation(step, self.direction) for step in steps]
        try:
            return self.client.mutate(operations, validate_only=validate_only)
        except GoogleAdsError as error:
            if error.too_large and len(steps) > 1:
                raise _TooLargeError(steps) from None
            faults = {fault.operation: fault for fault in reversed(error.faults)}
            if validate_only and None not in faults:
                return [faults.get(index, "") for index in range(len(steps))]
            raise

    def _answered(self, step: Step, answer: str | Fault) -> Step:
        if isinstance(answer, str):
            return replace(step, state=State.DONE, resource=answer, note="")
        if answer.transient:
            return step.to(State.PLANNED, answer.sentence)
        return self._refused(step, answer)

    def _refused(self, step: Step, fault: Fault) -> Step:
        if fault.is_duplicate:
            return step.to(State.SKIPPED, EXISTS)
        return step.to(State.FAILED, fault.sentence)

    def _record(self, steps: Iterable[Step]) -> None:
        ledger.record(self.turn, list(steps))


class _TooLargeError(Exception):
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
