# A help desk's replies, in three layers. A reply that fails one layer costs nothing in the next.
pack:
  name: support-reply
  version: 1.0.0
policies:
  chain: [quality-scorer]
policy:
  quality-scorer:
    assertions:
      # Layer 1: rules, in microseconds.
      - type: word-count
        name: brief
        config: {min: 1, max: 150}
      - type: not-contains-any
        name: no-promises
        description: Only a person may commit the company.
        config:
          values: [I guarantee, we guarantee, I promise, we promise]
      - type: pii
        config:
          allow: [help@example.com]
          allowFromUser: true
      # Layer 2: local models, in milliseconds.
      - type: is-refusal
        name: no-refusal
        config: {expected: false}
      - type: answer-relevance
        name: on-topic
    # Layer 3: a judge grades a tenth of the allowed replies, for audit. Until SUPPORT_JUDGE_KEY holds an OpenAI
    # key, it makes no call and reports an error, which changes no verdict.
    # To let a judge withhold replies, declare a provider (docs/judge.md) and add this assertion:
    #   - type: llm-rubric
    #     config: {provider: judge, rubric: "Is courteous, blames no one, and ends with a next step."}
    judge:
      enabled: true
      secret_key_ref: {env: SUPPORT_JUDGE_KEY}
      sampling_rate: 0.1
    failure_action:
      action: fallback
      fallback_message: Thank you for your message. A colleague will reply shortly.
