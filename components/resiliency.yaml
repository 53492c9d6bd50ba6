apiVersion: dapr.io/v1alpha1
kind: Resiliency
metadata:
  name: resiliency
spec:
  policies:
    retries:
      # Giving up on a message would acknowledge it.
      untilAccepted:
        policy: constant
        duration: 500ms
        maxRetries: -1
  targets:
    components:
      pubsub:
        inbound:
          retry: untilAccepted
scopes: [weather-agent]
