"""Fills in an answer's places, periods, checks and verdict."""

from typing import Any

from durable_agent import Finisher, ToolRun, Transcript, wire
from weather_agent.answers.results import places_of, result_of
from weather_agent.answers.verdicts import verdict_of
from weather_wire.questions import Answer


class WeatherFinisher(Finisher):
    def relevant_runs(self, transcript: Transcript, reply: str = "") -> list[ToolRun]:
        """If the model fetched weather for itself, a fetch ahead counts only where the reply names it."""
        ahead = [run for turn in transcript.turns[:1] for run in turn.runs if run.has_result]
        chosen = [run for turn in transcript.turns[1:] for run in turn.runs if run.has_result]
        if names := {place.name for place in places_of(chosen)}:
            ahead = [
                run for run in ahead if any(p.name not in names and p.name in reply for p in places_of([run]))
            ]
        return [*ahead, *chosen]

    def leads(self, transcript: Transcript, reply: str) -> list[str]:
        """A warning stands even if the model went on to fetch something else for that place."""
        labels = {place.label for place in places_of(self.relevant_runs(transcript, reply))}
        warned = (run for run in transcript.runs if any(p.label in labels for p in places_of([run])))
        return [*super().leads(transcript, reply), *(lead for run in warned for lead in run.result.leads)]

    def finish(self, answer: wire.Answer, transcript: Transcript) -> wire.Answer:
        answer, runs = Answer.of(answer), self.relevant_runs(transcript, answer.text)
        results = [result_of(run) for run in runs]
        answer.places = places_of(runs)
        answer.periods = list(dict.fromkeys(period for result in results for period in result.periods))
        answer.checks = [check for result in results for check in result.checks]
        answer.kind = "weather" if answer.places else "other"
        answer.verdict = None if answer.error else verdict_of(transcript)
        # A model that has left the reader's place for another, and names neither, must not hide that.
        ahead = {place.name for place in places_of(transcript.turns[0].runs)}
        if (
            ahead
            and answer.places
            and not any(p.name in answer.text or p.name in ahead for p in answer.places)
        ):
            answer.text = f"{'; '.join(place.label for place in answer.places)}: {answer.text}"
        return super().finish(answer, transcript)

    def remember(self, answer: wire.Answer) -> dict[str, Any]:
        return {"places": Answer.of(answer).places}
