# Replaces the SQLite store, so that replicas on several machines share their state.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: statestore
spec:
  type: state.postgresql
  version: v2
  metadata:
    # postgres://user:password@host:5432/database, from the sidecar's environment.
    - name: connectionString
      secretKeyRef:
        name: POSTGRES_URL
    - name: actorStateStore
      value: "true"
    # For each replica. PostgreSQL allows 100 in all by default.
    - name: maxConns
      value: "16"
    # Shorter than the agent's 20 s wait for its sidecar, so that the store has the last word.
    - name: timeout
      value: 15s
    - name: cleanupInterval
      value: 10m
auth:
  secretStore: environment
scopes: [weather-agent]
