image:
  repository: evalproc  # build the Dockerfile, push it to your registry, and name it here
  tag: ""  # by default, the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []  # as in a pod: [{name: my-registry}]

# The text of evalproc.yaml: --set-file config=evalproc.yaml. It needs `queue.kafka`.
# The image sets the listening addresses, and the chart sets `receiver.auth`.
config: |
  queue:
    kafka:
      bootstrap_servers: kafka:9092

# What the config names, by path relative to it: --set-file 'files.policies/refunds\.md=policies/refunds.md'
files: {}

auth:
  enabled: true  # false lets every pod in the cluster send spans and spend the judges' money
  existingSecret: ""  # without one, a token is generated at install and kept across upgrades
  key: token

receiver:
  replicas: 2
  env: []
  envFrom: []
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

worker:
  replicas: 2
  env: []
  envFrom: []  # the judges' keys, which receivers do not need: [{secretRef: {name: judge-keys}}]
  resources:
    requests: {cpu: 500m, memory: 1Gi}  # for the default judge's models; with a hosted judge, 384Mi will do
    limits: {memory: 1536Mi}

# Scales the workers on the lag of each judge's topic. It needs KEDA.
autoscaling:
  enabled: false
  minReplicas: 1
  maxReplicas: 12  # more than queue.kafka.partitions would sit idle
  lagThreshold: 1000  # waiting jobs for each worker
  authenticationRef: {}  # for Kafka with TLS or SASL, your TriggerAuthentication: {name: kafka}
  metadata: {}  # further settings of KEDA's Kafka trigger, or other values for the chart's

disruptionBudget:
  enabled: true
  maxUnavailable: 1  # of each role

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  tlsConfig: {}  # with receiver.tls
prometheusRule:
  enabled: false
  labels: {}

# ConfigMaps for Grafana's dashboard sidecar.
dashboards:
  enabled: true
  labels: {grafana_dashboard: "1"}
  annotations: {}

# For the pods of both roles.
env: []
envFrom: []
volumes: []  # for certificates, say
volumeMounts: []
terminationGracePeriodSeconds: 45  # more than worker.drain_timeout plus 20 s
serviceAccountName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
