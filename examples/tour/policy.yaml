apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicy
metadata: {name: tour}
spec:
  assertions:
    - {type: pii, action: redact}                         # Mask personal data, and deliver the rest.
    - {type: not-contains, config: {value: I guarantee}}  # Withhold an answer that makes this promise.
  tests:
    - input: {output: Write to ann@shop.example.org.}
      expected: {verdict: redact, replacement: "Write to [EMAIL]."}
