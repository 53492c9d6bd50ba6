"""Running as a process beside a sidecar: settings, servers, logs, traces and metrics."""
