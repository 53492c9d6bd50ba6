# For `durable-agent run` and for `dapr run -f`. The app port takes only the sidecar's calls.
version: 1
common:
  resourcesPaths: [components]
  configFilePath: components/configuration.yaml
  apiListenAddresses: 127.0.0.1
  logLevel: warn
  env:
    DAPR_HOST_IP: 127.0.0.1
apps:
  - appID: help-desk
    appDirPath: .
    appPort: 8771
    command: [python, agent.py]
    env:
      AGENT_PORT: "8770"
