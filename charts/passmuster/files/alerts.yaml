# A Prometheus rule file. docs/on-call.md says what to do about each alert.
groups:
  - name: passmuster
    rules:
      - alert: PassmusterNoScorerReady
        expr: absent(passmuster_ready == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No scorer is ready, so gateways get no verdicts.
      - alert: PassmusterRefusingCalls
        expr: sum by (reason) (rate(passmuster_refused_total{reason=~"overloaded|not_ready|internal"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Scorers are refusing calls: {{ $labels.reason }}."
      - alert: PassmusterChecksErroring
        expr: |
          sum by (policy_namespace, policy, assertion) (rate(passmuster_assertion_results_total{mode="enforce", outcome="error"}[5m]))
            / sum by (policy_namespace, policy, assertion) (rate(passmuster_assertion_results_total{mode="enforce"}[5m]))
            > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.assertion }} of the policy {{ $labels.policy }} errs on {{ $value | humanizePercentage }} of responses."
      - alert: PassmusterDroppingWork
        # The decision log is meant to drop lines under a policy that fails much of the traffic, as in a first audit.
        expr: sum by (queue) (rate(passmuster_dropped_total{queue!="decision_log"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.queue }} queue is dropping work. Verdicts are not affected."
      - alert: PassmusterReloadRefused
        expr: min by (what) (passmuster_reload_ok) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A scorer refused a change to its {{ $labels.what }}, and is using the last good one."
      - alert: PassmusterNoLeader
        expr: absent(passmuster_operator_leader == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No operator leads, so changes to policies reach no scorer. Verdicts go on.
      - alert: PassmusterOperatorFailing
        expr: sum by (task) (rate(passmuster_operator_failures_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The operator keeps failing at {{ $labels.task }}."
      - alert: PassmusterPolicyStalled
        expr: max(passmuster_operator_policies{state="stalled"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Stalled policies: {{ $value }}. What is enforced differs from what was applied."
      - alert: PassmusterCertificateExpiring
        expr: min by (secret) (passmuster_operator_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The certificate in {{ $labels.secret }} has not been renewed, and ends in {{ $value | humanizeDuration }}."
