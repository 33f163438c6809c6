# Two local models on each answer. The first run downloads them.
apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicy
metadata: {name: grounded}
spec:
  assertions:
    - {type: context-faithfulness}
    - {type: moderation}
  tests:
    - input: {output: You have 30 days to return it., context: [Returns are accepted for 30 days.]}
      expected: {verdict: allow}
