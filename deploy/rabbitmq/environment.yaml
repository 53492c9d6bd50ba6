# Lets the other components take addresses and passwords from the sidecar's environment.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: environment
spec:
  type: secretstores.local.env
  version: v1
scopes: [weather-agent]
