apiVersion: v2
name: passmuster
description: Admission control for LLM responses
type: application
version: 0.3.0
appVersion: 0.3.0
# The pods use the kubelet's own preStop sleep, which is on by default from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [llm, guardrails, policy, ai-gateway]
