# Carries help-desk.questions and help-desk.answers. Delete this file if HTTP is enough.
# With Dapr's defaults, Redis streams lose a message whose handler is down. These settings and
# the endless retry prevent that, and keep messages in order.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: pubsub
spec:
  type: pubsub.redis
  version: v1
  metadata:
    - {name: redisHost, value: "127.0.0.1:6379"}
    - {name: concurrency, value: "1"}
    - {name: queueDepth, value: "4"}
    - {name: processingTimeout, value: "3000"}
    - {name: redeliverInterval, value: "1000"}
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
