"""What the agent counts. Nothing is kept unless an OpenTelemetry collector is named."""

import logging
import time

from weather_agent.store.records import Asked
from weather_common.telemetry import meter
from weather_wire.questions import Answer

log = logging.getLogger(__name__)

_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)
_durations = meter.create_histogram(
    "weather.question.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS
)
_tokens = meter.create_counter("weather.model.tokens")
late_warning_places = meter.create_gauge("weather.warnings.late_places")
watch_checks = meter.create_counter("weather.watch.checks")
notice_sends = meter.create_counter("weather.notice.sends")
overdue_watches = meter.create_gauge("weather.watches.overdue")
open_jobs = meter.create_gauge("weather.jobs.open")
workflow_restarts = meter.create_counter("weather.workflow.restarts")


def count_answer(asked: Asked, answer: Answer) -> None:
    if asked.accepted_at:
        _durations.record(max(0, time.time() - asked.accepted_at), {"status": answer.status})
    _tokens.add(answer.usage.input_tokens, {"direction": "input"})
    _tokens.add(answer.usage.output_tokens, {"direction": "output"})
    if answer.error:
        log.warning("The question failed: %s", answer.error.code)
