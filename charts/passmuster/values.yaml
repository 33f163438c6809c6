image:
  # Of the two images from this repository's Dockerfile, TAG and TAG-slim. See docs/operations.md.
  repository: localhost/passmuster
  # The chart's appVersion when empty.
  tag: ""
  # Whether scorers use the image with the default models. All else always uses the slim one.
  models: true
  # sha256:..., to pin each image.
  digest: ""
  slimDigest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the install namespace.
  pullSecrets: []

# Envoy in front of your model providers. A call has the namespace of the pod that makes it. See docs/gateways.md.
gateway:
  enabled: false
  # Base URLs by name. With {openai: https://api.openai.com/v1}, pods use http://passmuster-gateway.NAMESPACE/openai/v1.
  upstreams: {}
  # The program /usr/local/bin/envoy is copied out of it, so it cannot be the distroless one.
  envoyImage: docker.io/envoyproxy/envoy:v1.40.2
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 1Gi}
  env: []
  # How long a pod that is told to stop goes on taking calls, and how long open streams then get.
  drain: {delaySeconds: 10, timeoutSeconds: 300}
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  topologySpread:
    - {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
    - {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

# The review page, and with it the sink `review` for policies to name. See docs/review.md.
review:
  enabled: false
  # Where browsers reach it, through an Ingress of yours to the Service passmuster-review. This needs `oidc` and
  # `groups`. When empty, the page can be reached only by `kubectl port-forward`, with the link in the pod's log.
  url: ""
  oidc:
    issuer: ""
    clientId: ""
    # The client's secret, in a Secret in the install namespace: {name: review-oidc, key: secret}.
    secretKeyRef: {}
    scopes: [openid, email, profile]
    groupsClaim: groups
  # The namespaces whose cases each group sees, as in {support-team: [support], platform: ["*"]}.
  groups: {}
  keepDays: 30
  database:
    # A postgresql:// URL, in a Secret in the install namespace. Without one, SQLite on a volume of this size.
    secretKeyRef: {}
    size: 10Gi
    storageClassName: ""
  # More than one needs PostgreSQL.
  replicas: 1
  # The group that may write to the volume. Set it to null on OpenShift.
  fsGroup: 65532
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 1Gi}
  env: []
  topologySpread:
    - {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

# Who may ask for verdicts. Each caller has a bearer token, a client certificate, or both.
#   support-app:
#     secretKeyRef: {name: support-app, key: token}   # a Secret in the install namespace
#     commonName: support-app                         # of a certificate signed by passmuster-ca
#     namespaces: [support]                           # what it may ask about; all by default
#     setsResults: false                              # trust `assertion_results` in its request bodies
callers:
  # The install issues this token, and this certificate in the Secret passmuster-client-tls.
  # `gateway: null` takes the caller away.
  gateway:
    secretKeyRef: {name: passmuster-token, key: token}
    commonName: gateway

# The identity map, which turns what a gateway vouches for into a namespace and labels. See docs/gateways.md.
gateways: {}

# Model endpoints that policies may name. Only the scorer gets the keys, and reads them at start.
#   judge:
#     endpoint: https://api.openai.com/v1/chat/completions
#     model: gpt-4o-mini
#     secretKeyRef: {name: openai, key: api-key}   # a Secret in the install namespace
#     namespaces: [support]                        # whose policies may name it; all by default
#     maxConcurrency: 16                           # calls in flight, for each scorer
#     timeoutMs: 20000
#     maxCompletionTokens: 4096                    # of a judge's reply, reasoning included
#     reasoningEffort: low
#     extraBody: {seed: 7}                         # more fields for each chat request
#     inputPrice: 0.15                             # US dollars for a million tokens; outputPrice likewise
providers: {}

# Where `failureAction.notify` and `capture` may send cases, with their content.
#   support-desk:
#     endpoint: https://review.example.com/cases
#     secretKeyRef: {name: review, key: token}
#     namespaces: [support]
sinks: {}

# A team's own classifiers and embedding models, which policies may name. docs/models.md has every setting.
#   tone:                                          # a folder from `passmuster models export`, mounted read-only
#     volume: {persistentVolumeClaim: {claimName: models}}   # or any other source of a volume, such as `image`
#     folder: tone                                 # inside the volume; its root by default
#     languages: [en, de]
#   toxicity:                                      # on an inference server
#     endpoint: http://toxicity.models.svc/v2/models/toxicity
#     labels: [harmless, toxic]
#     activation: softmax
models: {}

scorer:
  # One scorer uses one core. With autoscaling on, this is the minimum.
  replicas: 2
  # The namespace of a call that names none. When empty such a call is refused, so that a
  # gateway that forgets its namespace cannot slip past the team's policies.
  defaultNamespace: ""
  # The time allowed for a call that has no deadline. Checks that are unfinished then count as errors.
  timeoutSeconds: 10
  # The CPU requests let a node with 2 CPUs hold an upgrade. On busy nodes, request what a scorer really uses.
  # No CPU limit: throttling would add to the latency of every response.
  # The memory request fits every default model. Without semantic checks, 512Mi is enough.
  resources:
    requests: {cpu: 150m, memory: 1792Mi}
    limits: {memory: 2304Mi}
  autoscaling:
    enabled: false
    maxReplicas: 10
    # For each scorer. `targetCPUUtilization`, in percent of the request, takes its place if you set it.
    targetCPU: 500m
  # Container variables, such as OTEL_EXPORTER_OTLP_ENDPOINT, or any flag as PASSMUSTER_<FLAG>.
  env: []
  # CA certificates to trust for upstreams, providers, sinks and inference servers, beside the public roots. Name a
  # ConfigMap or a Secret in the install namespace, as in {configMap: company-ca, key: ca.crt}. It is read at start.
  privateCA: {}
  # Callers are asked to connect again after this long, which spreads them over the replicas of the moment.
  connectionAgeSeconds: 10
  drain:
    # How long a pod that is told to stop goes on taking calls. Keep it a few seconds above the
    # connection age: gRPC cancels a call that arrives on an open connection just as the server closes.
    delaySeconds: 15
    # How long it then has to finish calls, streams, shadow checks and spans.
    timeoutSeconds: 300
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  # DoNotSchedule makes a spread binding, and leaves pods Pending where it cannot be met.
  topologySpread:
    - {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
    - {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

operator:
  # One replica leads, and all serve the webhook. Verdicts go on with none running.
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 1Gi}
  env: []
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  topologySpread:
    - {topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
    - {topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

webhook:
  # Fail refuses edits to policies while no operator runs. Ignore lets them in unchecked: an invalid
  # one then shows as Stalled, and its last good revision stays in force.
  failurePolicy: Fail
  timeoutSeconds: 15
  # The pods' port. The control plane of a private GKE cluster reaches only 443 and 10250.
  port: 10250

certManager:
  # Have cert-manager issue and renew the certificates, which the operator does otherwise.
  enabled: false

rbac:
  # Let the built-in view role read policies, and edit and admin change those of their namespace.
  aggregate: true

networkPolicy:
  # Close the pods to all but the peers below. An empty list of peers means anyone.
  enabled: false
  # Who may call the scorer, as in [{namespaceSelector: {matchLabels: {team: gateway}}}].
  gateways: []
  # Who may call the gateway of this chart.
  applications: []
  # Who may read /metrics.
  monitoring: []
  # Who may call the webhook. Most clusters can name their API server only by an ipBlock.
  apiServer: []
  # Egress rules for every program. When given, they must allow DNS, the API server, the
  # collector, providers and sinks. An empty list leaves egress open.
  egress: []

monitoring:
  # Added to the three objects below, for your Prometheus and Grafana to select them by.
  labels: {}
  # This and `alerts` need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    interval: 30s
  alerts:
    enabled: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
