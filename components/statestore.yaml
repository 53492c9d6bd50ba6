# Conversations, answers and Dapr's own workflow state.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: statestore
spec:
  type: state.sqlite
  version: v1
  metadata:
    # Relative to the sidecar's folder: the checkout under `dapr run`, the data folder under `weather up`.
    # The pragma overwrites what is deleted, which would otherwise stay in the file's free pages.
    - name: connectionString
      value: .dapr/state.db?_pragma=secure_delete(on)
    - name: actorStateStore
      value: "true"
    # The default of 2 s gives "database is locked" under a few hundred clients.
    - name: busyTimeout
      value: 15s
    # Without this, expired rows are hidden but never deleted.
    - name: cleanupInterval
      value: 10m
scopes: [weather-agent]
