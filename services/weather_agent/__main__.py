from weather_agent.bootstrap import main
from weather_common.serving import run_process

run_process(main, "weather-agent")
