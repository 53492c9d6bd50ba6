apiVersion: dapr.io/v1alpha1
kind: Configuration
metadata:
  name: configuration
spec:
  # The default resolver, mDNS, multicasts to the network.
  nameResolution:
    component: sqlite
    version: v1
    configuration:
      connectionString: .dapr/names.db
  # Answers have records of their own, so a finished workflow need not be kept.
  workflow:
    stateRetentionPolicy:
      anyTerminal: 10m
