image:
  repository: weft  # Build it from deploy/Containerfile.
  tag: ""           # The chart's appVersion if empty.

# weft's settings file. All roles share it.
settings:
  log_format: json
  clickhouse:
    url: http://clickhouse:8123
  nats:
    url: nats://nats:4222
    consumer_name: gkg-indexer
  mariadb:
    url: mysql://weft@mariadb:3306/identity  # Run `weft migrate` on it once.

# A Secret whose keys become environment variables, such as WEFT_CLICKHOUSE__PASSWORD.
existingSecret: ""
# A Secret to mount at /etc/weft/files, for certificates and NATS credentials.
existingFilesSecret: ""

roles:
  dispatcher:
    replicas: 2  # One leads.
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 1Gi}
  worker:
    replicas: 2
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 4Gi}
  web:
    replicas: 1
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 1Gi}

seed:
  enabled: true
  schedule: "30 6 * * *"
  concurrencyPolicy: Forbid
  backoffLimit: 2
  activeDeadlineSeconds: 900
  successfulJobsHistoryLimit: 3
  failedJobsHistoryLimit: 3
  tenantDefaultId: ""  # Beats the Secret's.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {cpu: 500m, memory: 512Mi}

sync:
  enabled: true
  schedule: "45 6 * * *"
  concurrencyPolicy: Forbid
  backoffLimit: 2
  activeDeadlineSeconds: 600
  successfulJobsHistoryLimit: 3
  failedJobsHistoryLimit: 3
  tenantDefaultId: ""  # Beats the Secret's.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {cpu: 500m, memory: 512Mi}
