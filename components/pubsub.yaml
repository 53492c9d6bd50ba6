# Redis streams. With Dapr's defaults this component acknowledges a message whose handler failed
# or was down. These settings and the endless retry in resiliency.yaml close that gap.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: pubsub
spec:
  type: pubsub.redis
  version: v1
  metadata:
    # The Redis of `dapr init`. `weather up` puts its own here.
    - name: redisHost
      value: 127.0.0.1:6379
    # One at a time, so questions are accepted as they were published. Only those that a killed
    # sidecar was holding come again after newer ones.
    - name: concurrency
      value: "1"
    # A backlog must wait in Redis. What waits in the sidecar times out there, and the repeats crowd out the rest.
    - name: queueDepth
      value: "4"
    # Milliseconds. A message that is not accepted in this time stays pending and comes again.
    - name: processingTimeout
      value: "3000"
    - name: redeliverInterval
      value: "1000"
scopes: [weather-agent]
