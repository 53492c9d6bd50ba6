from durable_agent.extensions import app_address, listen, run_process, serve
from weather_gazetteer import Gazetteer, ensure_index
from weather_sample.app import create_app


async def main() -> None:
    await serve({listen(app_address()): create_app(Gazetteer(ensure_index()))})


run_process(main, "weather-sample")
