# components/configuration.yaml, but the sidecars find each other by mDNS and need no shared file.
# The multicast stays on the project's own container network.
apiVersion: dapr.io/v1alpha1
kind: Configuration
metadata:
  name: configuration
spec:
  tracing:
    samplingRate: "0"
  workflow:
    stateRetentionPolicy:
      anyTerminal: 10m
