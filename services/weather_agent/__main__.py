from weather_agent.agent import weather_agent
from weather_gazetteer import Gazetteer, ensure_index

weather_agent(Gazetteer(ensure_index())).run()
