# A Redis that all replicas share. But for its address, this is components/pubsub.yaml, which says why.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: pubsub
spec:
  type: pubsub.redis
  version: v1
  metadata:
    # host:port
    - name: redisHost
      secretKeyRef:
        name: REDIS_HOST
    - name: redisPassword
      secretKeyRef:
        name: REDIS_PASSWORD
    - name: concurrency
      value: "1"
    - name: queueDepth
      value: "4"
    - name: processingTimeout
      value: "3000"
    - name: redeliverInterval
      value: "1000"
auth:
  secretStore: environment
scopes: [weather-agent]
