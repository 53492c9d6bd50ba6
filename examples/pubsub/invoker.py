"""Asks its arguments as one question, by service invocation, and prints the answer."""

import os
import sys

import requests

response = requests.post(
    f"{os.environ['DAPR_HTTP_ENDPOINT']}/v1.0/invoke/weather-agent/method/v1/questions",
    json={"text": " ".join(sys.argv[1:])},
    headers={
        "dapr-api-token": os.environ["DAPR_API_TOKEN"],
        "Authorization": f"Bearer {os.environ.get('WEATHER_KEY', 'none')}",  # only if the agent has keys
    },
    timeout=600,
)
response.raise_for_status()
print(response.json()["text"])
