apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# Flux would otherwise take each parameter for one of its own variables.
commonAnnotations:
  kustomize.toolkit.fluxcd.io/substitute: disabled
resources:
  - banned-phrases.yaml
  - coding-agent.yaml
  - grounded-answer.yaml
  - json-answer.yaml
  - no-harm.yaml
  - no-personal-data.yaml
  - no-secrets.yaml
  - reading-agent.yaml
  - sound-turn.yaml
  - support-agent.yaml
