# One image for both apps. It starts the agent, and with `python -m weather_tools` the tools.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS build
ENV PATH=/opt/weather/bin:$PATH XDG_CACHE_HOME=/opt/weather/cache
WORKDIR /source
COPY pyproject.toml requirements.txt README.md dapr.yaml ./
COPY components components
COPY services services
# As constraints, the pinned versions leave out the tools that only development needs.
RUN python3 -m venv /opt/weather && pip install --no-cache-dir --constraint requirements.txt .
RUN python -c "import weather_gazetteer; weather_gazetteer.ensure_index()" && chmod -R a+rX /opt/weather/cache

FROM ${BASE}
COPY --from=build /opt/weather /opt/weather
# Only the cache of weather is written, and /tmp can be in memory.
ENV PATH=/opt/weather/bin:$PATH XDG_CACHE_HOME=/opt/weather/cache HOME=/tmp WEATHER_DATA_DIR=/tmp/weather PYTHONUNBUFFERED=1
USER 65532:65532
EXPOSE 8750
CMD ["python", "-m", "weather_agent"]
