"""One run: questions and faults in the script's order, and then a reading of all that was stored."""

import asyncio
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from chaos.clients import Clients, until
from chaos.cluster import Cluster, send_signal
from chaos.frosts import Frosts
from chaos.history import Blow, History
from chaos.outside import Outside
from chaos.postgres import Postgres
from chaos.script import Fault, Question, Round
from durable_agent.local import remark

CLIENTS = 24
# A client that has waited this long no longer holds up the next question.
HOLD_SECONDS = 10
READ_BACK_SECONDS = 30
SIGNALS = {"kill": signal.SIGKILL, "restart": signal.SIGTERM, "pause": signal.SIGSTOP}


class Stuck(Exception):
    """Going on would only add to the wait."""


@dataclass
class Run:
    history: History
    cluster: Cluster
    clients: Clients
    outside: Outside
    postgres: Postgres | None
    _free_clients: asyncio.Semaphore = field(default_factory=partial(asyncio.Semaphore, CLIENTS))
    _restarting_postgres: asyncio.Lock = field(default_factory=asyncio.Lock)
    _probes: "count[int]" = field(default_factory=count)

    async def play(self, questions: Sequence[Question], rounds: Sequence[Round], watches: int) -> None:
        frosts = Frosts(self.history, self.clients, self.outside)
        await frosts.set_watches(watches)
        async with frosts.coming_and_going(), asyncio.TaskGroup() as tasks:
            start, striking = 0, None
            for end, faults in [*rounds, Round(len(questions), [])]:
                for question in questions[start:end]:
                    await self._free_clients.acquire()
                    tasks.create_task(self._hold_client(tasks.create_task(self.clients.ask(question))))
                if striking:
                    await striking
                start, striking = end, tasks.create_task(self._strike(faults, frosts))
        await frosts.call_roll("the last fault")
        await self._read_back()

    async def _hold_client(self, asking: asyncio.Task[None]) -> None:
        await asyncio.wait([asking], timeout=HOLD_SECONDS)
        self._free_clients.release()

    async def _strike(self, faults: list[Fault], frosts: Frosts) -> None:
        if not faults:
            return
        started, names = time.monotonic(), ", ".join(f"{each.action} {each.target}" for each in faults)
        blows = await asyncio.gather(*(self._inflict(each, is_alone=len(faults) == 1) for each in faults))
        roll_calls = [frosts.call_roll(names)] if faults[0].is_slow else []
        answers, *_ = await asyncio.gather(until(self._answers_again), *roll_calls)
        if not answers:
            raise Stuck(f"any answer after: {names}")
        for blow in blows:
            blow.over_at = time.monotonic()
        remark(f"{len(self.history.questions):>6} asked, {time.monotonic() - started:4.1f} s for: {names}")

    async def _answers_again(self) -> bool:
        probe = Question(f"p{next(self._probes)}")
        await self.clients.ask(probe)
        return probe.id in self.clients.answered

    async def _inflict(self, fault: Fault, is_alone: bool) -> Blow:
        await asyncio.sleep(fault.delay)
        is_a_process = fault.action in SIGNALS and fault.target not in ("stack", "postgres")
        # Another fault of the pile may have it down.
        pid = await until(partial(self._pid, fault.target)) if is_a_process else None
        if is_a_process and not pid:
            raise Stuck(f"the {fault.target} to start")
        blow = Blow(action=fault.action, target=fault.target, at=time.monotonic(), is_alone=is_alone)
        self.history.faults.append(blow)
        if pid:
            await asyncio.gather(self._signal(pid, fault), self._strike_greenhouse_too(fault))
        elif fault.action == "freeze":
            await self.cluster.freeze(fault.seconds)
        elif fault.target == "stack" or fault.action == "wipe":
            self.cluster.kill_and_start_again(loses_scheduler_folder=fault.action == "wipe")
        elif fault.target == "replica":
            self.cluster.retire_replica()
        elif fault.target == "postgres" and self.postgres:
            async with self._restarting_postgres:
                await asyncio.to_thread(self.postgres.crash)
                await asyncio.to_thread(self.postgres.start)
        else:
            await self.outside.trouble(fault.action, fault.target, fault.seconds)
        return blow

    async def _strike_greenhouse_too(self, fault: Fault) -> None:
        """It is a tools app as well, and shares the other's fate."""
        target = fault.target.removesuffix("-2").replace("tools", "greenhouse")
        if "greenhouse" in target and (pid := self.cluster.pids.get(target)):
            await self._signal(pid, fault._replace(target=target))

    async def _pid(self, name: str) -> int | None:
        return self.cluster.pids.get(name)

    async def _signal(self, pid: int, fault: Fault) -> None:
        send_signal(pid, SIGNALS[fault.action])
        if fault.action == "pause":
            await asyncio.sleep(fault.seconds)
            if self.cluster.pids.get(fault.target) == pid:
                send_signal(pid, signal.SIGCONT)

    async def _read_back(self) -> None:
        async def read(look: partial) -> None:
            async with self._free_clients:
                await until(look, READ_BACK_SECONDS)

        asked = self.history.questions
        conversations = {each.conversation for each in asked.values() if each.conversation}
        await asyncio.gather(*(read(partial(self.clients.fetch, name)) for name in asked))
        await asyncio.gather(*(read(partial(self._read_conversation, name)) for name in conversations))

    async def _read_conversation(self, name: str) -> bool:
        found = await self.clients.json("GET", f"/v1/conversations/{name}")
        answers = [each["answer"] for each in found["exchanges"]] if found else []
        self.history.conversations[name] = [each["id"] for each in answers]
        for answer in answers:
            self.clients.note(answer, "conversation")
        return True
