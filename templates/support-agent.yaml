apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicyTemplate
metadata:
  name: support-agent
spec:
  description: An agent changes nothing before it knows the customer and has their yes, and makes up no identifier.
  params:
    changes:
      description: The tools that change something, such as `refund` and `cancel_*`.
      type: array
      items: {type: string}
      minItems: 1
    lookups:
      description: The tools that must each have given a result before any change, such as `get_customer`.
      type: array
      items: {type: string}
      minItems: 1
    maxRepeats:
      description: How often a call may be repeated while nothing new comes of it.
      type: integer
      minimum: 1
      default: 3
  assertions:
    - type: grounded-arguments
      name: no-invented-values
      action: drop
      description: I need to ask for that detail, or look it up, before I can go on.
      config: {ifUnseen: skipped}
    - type: tool-sequence
      name: looked-up-first
      tools: "${changes}"
      action: drop
      description: I need to look up the account before I change anything.
      config: {after: "${lookups}"}
    - type: confirmed
      name: confirmed-first
      tools: "${changes}"
      action: drop
      description: I have not made that change. I need to set out its details and get a clear yes first.
    - type: tool-sequence
      name: no-support-loop
      action: drop
      description: Trying that again has brought nothing new, so I need another way.
      config: {maxRepeats: "${maxRepeats}", ifUnseen: skipped}
