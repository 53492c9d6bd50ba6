# The two apps, for `dapr run -f .` and for `weather up`.
# An app port takes only its sidecar's calls. The API is on WEATHER_PORT.
version: 1
common:
  resourcesPaths: [components]
  configFilePath: components/configuration.yaml
  apiListenAddresses: 127.0.0.1
  logLevel: warn
  env:
    DAPR_HOST_IP: 127.0.0.1
    WEATHER_DATA_DIR: .dapr
apps:
  - appID: weather-agent
    appDirPath: .
    appPort: 8751
    command: [.venv/bin/python, -m, weather_agent]
  - appID: weather-tools
    appDirPath: .
    appPort: 8752
    command: [.venv/bin/python, -m, weather_tools]
    # It hosts no workflows.
    placementHostAddress: ""
    schedulerHostAddress: ""
