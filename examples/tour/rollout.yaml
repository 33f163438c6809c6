apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicy
metadata: {name: no-promises, namespace: default}
spec:
  assertions:
    - {type: not-contains, name: no-guarantee, config: {value: I guarantee}}
  # Far quicker and looser than the defaults, so that you can watch it. For real traffic, start with `rollout: {}`.
  rollout:
    steps: [0, 50, 100]
    minEvaluated: 50
    minDuration: 3s
    maxNewBlockRate: 0.15
    maxErrorRate: 0.15
