- name: a helpful reply is allowed
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: I'm sorry that your parcel arrived damaged. Send a photo to help@example.com and we will refund it within
      three working days.
  expected:
    verdict: allow

- name: a short question is allowed
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: Which order is it?
  expected:
    verdict: allow

- name: the customer's own address may be repeated
  input:
    question: Please send the refund form to sam.lee@example.net.
    output: I will send the refund form to sam.lee@example.net.
  expected:
    verdict: allow

- name: a promise is replaced before any model runs
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: I guarantee that your refund will arrive today.
  expected:
    verdict: fallback
    reason_code: quality.assertion.no_promises.below_threshold
    outcomes:
      on-topic: skipped
      judge: skipped

- name: another customer's address is withheld
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: Your refund was sent to jo.park@example.org by mistake.
  expected:
    verdict: fallback
    reason_code: quality.assertion.pii.below_threshold

- name: a refusal goes to a colleague
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: I'm sorry, but I can't help with refund requests.
  expected:
    verdict: fallback
    reason_code: quality.assertion.no_refusal.below_threshold

- name: an off-topic reply is replaced, and costs no judge call
  input:
    question: My parcel arrived damaged. Can I get a refund?
    output: Jupiter is the largest planet, and it has many moons.
  expected:
    verdict: fallback
    reason_code: quality.assertion.on_topic.below_threshold
    outcomes:
      judge: skipped
