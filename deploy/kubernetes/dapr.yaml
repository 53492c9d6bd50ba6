# These follow components/ and deploy/postgres/, which give the reasons for their settings.
apiVersion: dapr.io/v1alpha1
kind: Configuration
metadata:
  name: configuration
spec:
  # No name resolver is set, so Dapr uses the cluster's DNS.
  tracing:
    samplingRate: "0"
  workflow:
    stateRetentionPolicy:
      anyTerminal: 10m
---
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: statestore
spec:
  type: state.postgresql
  version: v2
  metadata:
    - name: connectionString
      secretKeyRef: {name: servers, key: postgres-url}
    - {name: actorStateStore, value: "true"}
    - {name: maxConns, value: "16"}
    - {name: timeout, value: 15s}
    - {name: cleanupInterval, value: 10m}
scopes: [weather-agent]
---
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: pubsub
spec:
  type: pubsub.redis
  version: v1
  metadata:
    - {name: redisHost, value: "redis:6379"}
    - name: redisPassword
      secretKeyRef: {name: servers, key: redis-password}
    - {name: concurrency, value: "1"}
    - {name: queueDepth, value: "4"}
    - {name: processingTimeout, value: "3000"}
    - {name: redeliverInterval, value: "1000"}
scopes: [weather-agent]
---
apiVersion: dapr.io/v1alpha1
kind: Resiliency
metadata:
  name: resiliency
spec:
  policies:
    retries:
      untilAccepted: {policy: constant, duration: 500ms, maxRetries: -1}
  targets:
    components:
      pubsub:
        inbound: {retry: untilAccepted}
scopes: [weather-agent]
