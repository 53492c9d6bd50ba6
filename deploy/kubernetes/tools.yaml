apiVersion: apps/v1
kind: Deployment
metadata:
  name: weather-tools
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: weather-tools}
  template:
    metadata:
      labels: {app: weather-tools}
      annotations:
        dapr.io/enabled: "true"
        dapr.io/app-id: weather-tools
        dapr.io/app-port: "7010"
        dapr.io/config: configuration
        dapr.io/log-level: warn
        dapr.io/disable-builtin-k8s-secret-store: "true"
        # The sidecar passes calls on for longer than the app runs.
        dapr.io/block-shutdown-duration: 20s
        dapr.io/sidecar-cpu-request: 100m
        dapr.io/sidecar-memory-request: 128Mi
        dapr.io/sidecar-memory-limit: 1Gi
        dapr.io/sidecar-seccomp-profile-type: RuntimeDefault
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Otherwise a Service named `weather` would set WEATHER_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: weather-tools}
      containers:
        - name: app
          image: weather-agent
          command: [python, -m, weather_tools]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: APP_PORT, value: "7010"}
            - {name: APP_STATUS_ADDRESS, value: "0.0.0.0:9464"}
            - name: WEATHER_OPEN_METEO_KEY
              valueFrom:
                secretKeyRef: {name: servers, key: open-meteo-key, optional: true}
          ports:
            - {name: status, containerPort: 9464}
          startupProbe:
            httpGet: {path: /livez, port: status}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /livez, port: status}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /livez, port: status}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Requests keep coming for a moment after a pod is told to stop, and those in hand can finish.
            preStop:
              exec: {command: [sleep, "15"]}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: weather-tools
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: weather-tools}
