# docs/kubernetes.md explains each value.

image:
  # Where you pushed the image that k8s/Dockerfile builds.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicaCount: 2

# The gateway's sluice.yaml, without the keys that the chart sets. It goes into a ConfigMap, so write credentials as
# "${NAME}" and give them in env or envFrom.
config:
  logs: {format: json}

# A Secret of the type kubernetes.io/tls, or PEM text, or a proxy that encrypts.
tls:
  existingSecret: ""
  certificate: ""
  key: ""
  providedByProxy: false

# A Secret with the key users.txt, or the text of the file that `sluice passwd` writes.
users:
  existingSecret: ""
  passwordFile: ""

# A Secret with the key secret, by which replicas know each other. The chart makes one if this is empty.
link:
  existingSecret: ""

# Where CREATE TABLE and CREATE VIEW are kept: kafka, volume (one replica) or none (they are refused).
definitions:
  store: kafka
  schema: kafka
  topic: _sluice_definitions
  volume:
    existingClaim: ""
    storageClass: ""
    size: 5Gi

# A Spark Connect server for large queries. The image must have been built with the part for Spark.
spark:
  url: ""
  # A Secret with the key token, if the server asks for one.
  existingSecret: ""
  autoAboveRows: 100000000

env: []
envFrom: []
# Each {secret, key, path} becomes a file beside sluice.yaml, such as a trust store or a keytab.
secretFiles: []
extraVolumes: []
extraVolumeMounts: []
javaOpts: ""

shutdownGraceSeconds: 30
spillMb: 10240
tmpMb: 512

# The heap follows the memory limit.
resources:
  requests:
    cpu: "1"
    memory: 2Gi
  limits:
    memory: 2Gi

service:
  type: ClusterIP
  port: 8765
  postgres: true
  postgresPort: 5439
  annotations: {}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCpuPercent: 75

networkPolicy:
  enabled: true
  # The peers that may reach the client ports. If empty, all may.
  clients: []

ingress:
  enabled: false
  className: ""
  host: ""
  # The gateway's own TLS Secret if empty.
  tlsSecret: ""
  timeoutSeconds: 3600
  annotations: {}

serviceMonitor:
  enabled: false
  # A Secret with the key token, which Prometheus sends. The chart makes one if this is empty.
  existingSecret: ""
  interval: 30s
  labels: {}
  # If empty, Prometheus trusts tls.crt of the gateway's Secret, for the Service's name.
  tlsConfig: {}

serviceAccountAnnotations: {}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
