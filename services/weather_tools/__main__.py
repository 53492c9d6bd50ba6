from durable_agent.extensions import run_process
from weather_settings.settings import Settings
from weather_tools.app import main

run_process(lambda: main(Settings.load()), "weather-tools")
