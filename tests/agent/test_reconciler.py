"""Work that is due by its record gets a new workflow, and no other work does."""

import asyncio
import io
import math
import time
from types import SimpleNamespace

import pytest
from rich.console import Console

from durable_agent.dapr.activity_log import ActivityLog
from durable_agent.dapr.state import Stored, Write
from durable_agent.errors import Outage
from durable_agent.loop.workflow import TurnInput
from durable_agent.process.metrics import Metrics
from durable_agent.reconciler import PASS_SECONDS, PASSES_UNTIL_STALLED, RECALLS_A_PASS, JobKind, Reconciler
from durable_agent.retention.eraser import Eraser
from durable_agent.retention.expiry import Expiry
from durable_agent.store.jobs import ANSWER_QUESTION, EXPIRE_CONVERSATIONS, Owner, QuestionRef, question_ref
from durable_agent.store.profiles import Profiles
from durable_agent.store.records import ProfileRecord, profile_key
from durable_agent.store.sharded_index import SHARDS, shard_of
from durable_agent.wire.questions import Question
from harness.state import MemoryState
from harness.watching import Watching
from tests.support.agent import MemoryAgent
from weather_agent.watches import overdue
from weather_agent.watches.records import WATCH_PLACE, PlaceInput
from weather_agent.watches.workflows import DELIVER_NOTICE, STALE_SECONDS, Delivery
from weather_cli.diagnosis.in_use import check_watches
from weather_cli.drawing.watches import watch_list
from weather_wire.profiles import Profile

TWO_MINUTES = 120 // PASS_SECONDS


class Replica(MemoryAgent):
    def __init__(self, reader, state=None):
        super().__init__(reader, state=state)
        self.activity_log, self.profiles = ActivityLog(), Profiles(self.state, self.open_work)
        eraser = Eraser(self.state, self.index, self.questions, self.workflows)
        self.expiry = Expiry(self.profiles, self.conversations, eraser, self.workflows)
        kinds = {
            ANSWER_QUESTION: JobKind(QuestionRef, self.queue.due_times, self.queue.queued_behind),
            EXPIRE_CONVERSATIONS: JobKind(Owner, self.expiry.due_times),
        }
        self.reconciler = Reconciler(
            self.open_work, self.workflows, self.activity_log, kinds, Metrics("test")
        )

    async def run_restarted_questions(self):
        while self.workflows.restarted:
            await self.take_turn(TurnInput(question=self.workflows.restarted.pop()[1]))


async def passes(*replicas, count=PASSES_UNTIL_STALLED, is_dapr_ready=True):
    for _ in range(count):
        await asyncio.gather(*(each.reconciler.make_pass(is_dapr_ready) for each in replicas))
        await asyncio.gather(*(task for each in replicas for task in each.reconciler.restarts.values()))


def test_of_two_replicas_one_restarts_a_stalled_question_and_then_those_behind_it(reader):
    async def scenario():
        one = Replica(reader)
        other = Replica(reader, one.state)
        queue = [await one.accept(text, conversation="c") for text in ("Rain?", "Snow?", "Wind?")]
        await passes(one, other)
        assert one.workflows.restarted + other.workflows.restarted == [
            (ANSWER_QUESTION, question_ref(asked).model_dump()) for asked in queue
        ]

    asyncio.run(scenario())


def test_a_stalled_publication_does_not_restart_the_question_that_has_gone_ahead(reader):
    async def scenario():
        agent = Replica(reader)
        await agent.questions.accept(Question(text="Rain?", id="q", conversation="c"), event="message")
        await agent.questions.cancel("local", "q")
        running = await agent.accept("Snow?", conversation="c")
        await agent.accept("Wind?", conversation="c")
        with agent.activity_log.running(running.key):
            await passes(agent)
        await agent.run_restarted_questions()
        assert agent.sidecar.published == ["q"]
        assert not (await agent.store.find(running.key)).answer

    asyncio.run(scenario())


def test_a_long_turn_on_another_replica_is_left_alone_until_that_replica_dies(reader):
    async def scenario():
        one = Replica(reader)
        other = Replica(reader, one.state)
        asked = await one.accept("Rain?")
        with other.activity_log.running(asked.key):
            await passes(one, other, count=3 * TWO_MINUTES)
        assert one.workflows.restarted + other.workflows.restarted == []
        await passes(one, count=PASSES_UNTIL_STALLED + 1)
        assert len(one.workflows.restarted) == 1

    asyncio.run(scenario())


def test_a_stall_is_recovered_by_an_agent_that_keeps_being_restarted(reader):
    async def scenario():
        agent = Replica(reader)
        asked = await agent.accept("Rain?")
        for _ in range(math.ceil(PASSES_UNTIL_STALLED / 2)):
            assert agent.workflows.restarted == []
            agent = Replica(reader, agent.state)
            await passes(agent, count=2)
        assert agent.workflows.restarted == [(ANSWER_QUESTION, question_ref(asked).model_dump())]
        await agent.run_restarted_questions()
        await passes(agent, count=1)
        assert "stall-counts" not in agent.state.rows

    asyncio.run(scenario())


def test_a_stall_count_from_before_a_restart_ends_when_a_step_runs(reader):
    async def scenario():
        before = Replica(reader)
        asked = await before.accept("Rain?")
        await passes(before, count=PASSES_UNTIL_STALLED - 1)
        agent = Replica(reader, before.state)
        with agent.activity_log.running(asked.key):
            await passes(agent, count=1)
        await passes(agent, count=2)
        after = Replica(reader, before.state)
        await passes(after, count=2)
        assert agent.workflows.restarted + after.workflows.restarted == []

    asyncio.run(scenario())


@pytest.mark.parametrize("is_agent_restarted", [False, True])
def test_a_restart_that_fails_is_tried_at_the_next_pass_and_then_not_repeated(reader, is_agent_restarted):
    async def unreachable(*_):
        raise Outage("Dapr's workflow engine did not answer in time.")

    async def scenario():
        agent = Replica(reader)
        await agent.accept("Rain?")
        agent.workflows.restart = unreachable
        await passes(agent)
        await passes(agent, count=1, is_dapr_ready=False)
        del agent.workflows.restart
        agent = Replica(reader, agent.state) if is_agent_restarted else agent
        for count in (1, PASSES_UNTIL_STALLED - 1):
            await passes(agent, count=count)
            assert len(agent.workflows.restarted) == 1

    asyncio.run(scenario())


def test_jobs_are_deferred_side_by_side_so_that_a_slow_store_does_not_stretch_a_pass(reader):
    async def scenario():
        agent = Replica(reader)
        for number in range(20):
            await agent.accept("Rain?", id=str(number))
        jobs = await agent.open_work.jobs()
        write, all_are_writing = agent.state.write, asyncio.Barrier(len({shard_of(j.instance) for j in jobs}))

        async def write_together(writes):
            await all_are_writing.wait()
            await write(writes)

        agent.state.write = write_together
        await asyncio.wait_for(agent.open_work.defer((job, time.time() + 86_400) for job in jobs), 10)
        assert await agent.open_work.jobs() == []

    asyncio.run(scenario())


def test_nothing_is_restarted_while_dapr_is_away_or_a_busy_model_is_waited_for(reader):
    async def scenario():
        agent = Replica(reader)
        asked = await agent.accept("Rain?")
        await passes(agent, count=TWO_MINUTES, is_dapr_ready=False)
        await agent.store.pause(await agent.store.look(asked), time.time() + 300)
        await passes(agent, count=TWO_MINUTES)
        assert agent.workflows.restarted == []

    asyncio.run(scenario())


def test_an_answer_that_was_stored_but_not_published_is_published_once(reader):
    async def scenario():
        agent = Replica(reader)
        await agent.questions.accept(Question(text="Rain?", id="q"), event="message")
        await agent.questions.cancel("local", "q")
        for _ in range(3):
            await passes(agent)
            await agent.run_restarted_questions()
        assert (agent.sidecar.published, await agent.open_work.jobs()) == (["q"], [])

    asyncio.run(scenario())


def test_a_pass_reads_nothing_of_finished_work(reader):
    async def scenario():
        agent = Replica(reader)
        for _ in range(60):
            await agent.answer("Rain?")
        await passes(agent, count=1)
        agent.state.keys_read = 0
        await passes(agent, count=1)
        assert agent.state.keys_read == SHARDS + 2 * RECALLS_A_PASS
        assert not any(key.startswith("open-work") for key in agent.state.rows)

    asyncio.run(scenario())


def test_a_question_that_was_finished_here_is_dropped_from_the_index_unread(reader):
    async def scenario():
        agent = Replica(reader)
        await agent.answer("Rain?")
        read, keys = agent.state.read, []
        agent.state.read = lambda wanted: keys.extend(wanted) or read(wanted)
        await passes(agent, count=1)
        assert not any(key.startswith("question-") for key in keys)
        assert await agent.open_work.jobs() == []

    asyncio.run(scenario())


def test_a_finished_questions_id_that_another_replica_uses_again_is_still_recovered(reader):
    async def scenario():
        one = Replica(reader)
        await one.answer("Rain?", id="q", conversation="c")
        await one.expiry.eraser.erase("local", "c")
        asked = await Replica(reader, one.state).accept("Snow?", id="q", conversation="c")
        await passes(one)
        assert one.workflows.restarted == [(ANSWER_QUESTION, question_ref(asked).model_dump())]

    asyncio.run(scenario())


def test_a_job_that_is_opened_again_as_it_is_being_removed_stays(reader):
    async def scenario():
        agent = Replica(reader)
        await agent.answer("Rain?", id="q", conversation="c")
        (finished,) = await agent.open_work.jobs()
        await agent.expiry.eraser.erase("local", "c")
        await agent.accept("Snow?", id="q")
        await agent.open_work.remove(finished)
        assert len(await agent.open_work.jobs()) == 1

    asyncio.run(scenario())


def test_workflows_get_keys_and_no_text_even_those_of_the_last_release(reader):
    async def scenario():
        agent = Replica(reader)
        asked = await agent.accept("Rain on my marmalade?")
        assert "marmalade" not in str([agent.workflows.inputs, await agent.open_work.jobs()])
        old_order = TurnInput.model_validate({"asked": asked.model_dump(mode="json"), "number": 0})
        assert old_order == TurnInput(question=question_ref(asked))

    asyncio.run(scenario())


def test_a_question_that_the_last_release_left_stalled_is_adopted(reader):
    async def scenario():
        agent = Replica(reader)
        asked = await agent.accept("Rain?")
        await agent.open_work.remove(*await agent.open_work.jobs())

        async def unfinished():
            yield ANSWER_QUESTION, asked.key, asked.model_dump_json()

        agent.workflows.unfinished = unfinished
        await agent.reconciler.adopt_unlisted()
        await passes(agent)
        await agent.run_restarted_questions()
        assert (await agent.store.find(asked.key)).answer

    asyncio.run(scenario())


def test_a_sweep_is_started_after_a_crash_between_storing_keep_days_and_scheduling(reader):
    async def scenario():
        state = MemoryState()
        await Replica(reader, state).profiles.change("ann", lambda _: Profile(keep_days=1))
        agent = Replica(reader, state)
        await passes(agent)
        assert agent.workflows.restarted == [(EXPIRE_CONVERSATIONS, {"user": "ann"})]
        await agent.expiry.sweep(Owner(user="ann"))
        await passes(agent, count=TWO_MINUTES)
        assert len(agent.workflows.restarted) == 1

    asyncio.run(scenario())


def test_keep_days_that_the_first_release_saved_but_never_scheduled_is_swept_after_start_up(reader):
    async def scenario():
        agent = Replica(reader)
        saved = ProfileRecord(profile=Profile(keep_days=1))
        await agent.state.write([Write(Stored(profile_key("ann")), saved)])
        await agent.expiry.schedule_saved(["ann", "bob"])
        await passes(agent)
        assert agent.workflows.restarted == [(EXPIRE_CONVERSATIONS, {"user": "ann"})]

    asyncio.run(scenario())


@pytest.mark.parametrize("before", [None, 30])
def test_keep_days_that_is_set_as_a_sweep_ends_gets_another_sweep(reader, before):
    async def scenario():
        agent = Replica(reader)
        await agent.profiles.change("ann", lambda _: Profile(keep_days=before))
        read = agent.profiles.get

        async def read_and_then_change(user):
            profile = await read(user)
            await agent.profiles.change(user, lambda _: Profile(keep_days=1))
            return profile

        agent.profiles.get = read_and_then_change
        await agent.expiry.sweep(Owner(user="ann"))
        await passes(agent)
        assert agent.workflows.restarted == [(EXPIRE_CONVERSATIONS, {"user": "ann"})]

    asyncio.run(scenario())


@pytest.fixture
def watching(tools):
    with Watching(tools) as watching:
        kinds = {
            WATCH_PLACE: JobKind(PlaceInput, overdue.PlaceDeadlines(watching.checks).due_times),
            DELIVER_NOTICE: JobKind(Delivery, watching.checks.sender.due_times),
        }
        watching.reconciler = Reconciler(
            watching.open_work, watching.engine, ActivityLog(), kinds, Metrics("test"), lambda: tools.now
        )
        yield watching


def restarts_of(watching):
    watching.engine.restarted.clear()
    watching.run(passes(watching))
    return [name for name, _ in watching.engine.restarted]


def test_a_watch_that_is_not_checked_shows_as_overdue_and_is_restarted(watching, tools, monkeypatch):
    gauge = []
    monkeypatch.setattr(overdue.overdue_watches, "set", gauge.append)
    watching.add(place="Lyon", above=60)
    assert restarts_of(watching) == []

    tools.now += 1_000
    assert (restarts_of(watching), watching.listed()[0].status, gauge[-1]) == ([WATCH_PLACE], "overdue", 1)

    watching.after(0)
    assert (restarts_of(watching), watching.listed()[0].status, gauge[-1]) == ([], "active", 0)


def test_the_terminal_and_the_doctor_show_an_overdue_watch(watching, tools):
    watching.add(place="Lyon", above=60)
    tools.now += 1_000
    listed = watching.run(watching.service.newest("local"))
    console = Console(record=True, file=io.StringIO())

    console.print(*watch_list(listed))
    (finding,) = check_watches(SimpleNamespace(all_watches=lambda: listed), lasts=True)

    assert "overdue" in console.export_text()
    assert finding[:3] == ("fault", "Watches", "Overdue for a check: watch 1.")


def test_a_paused_watch_is_never_overdue(watching, tools):
    watching.add(place="Lyon", above=60)
    watching.change("1", paused=True)
    tools.now += 86_400

    assert (restarts_of(watching), watching.listed()[0].status) == ([], "paused")


def test_a_notice_is_restarted_when_its_retry_is_late_and_dropped_once_it_is_stale(watching, tools):
    watching.add(place="Lyon", above=-80)
    watching.run(watching.service.cancel("local", "1"))
    (key,), notices = watching.engine.deliveries, watching.checks.sender.notices

    watching.run(notices.mark_failed(key, tools.now + 3_600))
    tools.now += 3_600 + 800
    assert restarts_of(watching) == []
    tools.now += 200
    assert restarts_of(watching) == [DELIVER_NOTICE]

    watching.run(notices.mark_failed(key, tools.now + STALE_SECONDS))
    assert (restarts_of(watching), watching.run(watching.open_work.jobs())) == ([], [])
