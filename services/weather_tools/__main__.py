from weather_common.serving import run_process
from weather_tools.app import main

run_process(main, "weather-tools")
