"""Publishes its arguments as one question."""

import json
import sys
import uuid

from dapr.clients import DaprClient

# With an id, a message that is delivered twice is still one question.
question = {"id": uuid.uuid4().hex, "text": " ".join(sys.argv[1:])}
with DaprClient() as dapr:
    dapr.publish_event(
        "pubsub", "weather.questions", json.dumps(question), data_content_type="application/json"
    )
print(f"Published {question['id']}")
