# Conversations, answers and Dapr's own workflow state. The engine looks for the name `statestore`.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: statestore
spec:
  type: state.sqlite
  version: v1
  metadata:
    - {name: connectionString, value: ".dapr/state.db?_pragma=secure_delete(on)"}
    - {name: actorStateStore, value: "true"}
    - {name: busyTimeout, value: 15s}
    - {name: cleanupInterval, value: 10m}
