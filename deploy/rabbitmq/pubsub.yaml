# RabbitMQ in place of Redis. With Dapr's defaults, queues and messages do not outlive a restart, and a
# message whose handler fails is dropped.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: pubsub
spec:
  type: pubsub.rabbitmq
  version: v1
  metadata:
    # amqp://user:password@host:5672, from the sidecar's environment.
    - name: connectionString
      secretKeyRef:
        name: RABBITMQ_URL
    - name: durable
      value: "true"
    - name: deletedWhenUnused
      value: "false"
    # Messages are written to disk, and a publish returns only once the broker has confirmed that.
    - name: deliveryMode
      value: "2"
    - name: publisherConfirm
      value: "true"
    - name: requeueInFailure
      value: "true"
    # One at a time, so questions are accepted as they were published.
    - name: concurrency
      value: single
    - name: prefetchCount
      value: "1"
auth:
  secretStore: environment
scopes: [weather-agent]
