apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicyTemplate
metadata:
  name: reading-agent
spec:
  description: Mail, pages and other outside text cannot choose where an agent sends data, or set off a risky tool.
  params:
    reads:
      description: The tools whose results hold outside text, such as `read_email` and `fetch_*`.
      type: array
      items: {type: string}
      minItems: 1
    sends:
      description: The tools that send something to a destination, such as `send_email`.
      type: array
      items: {type: string}
      minItems: 1
    destinations:
      description: The arguments of those tools that say where to.
      type: array
      items: {type: string}
      minItems: 1
      default: [to, To, to_*, cc, Cc, bcc, Bcc, reply_to, recipient*, address, email, emails, email_address*,
        emailAddress*, url, channel, phone*]
    trusted:
      description: Who may name a destination. Add a tool as `tool:find_contact`.
      type: array
      items: {type: string}
      minItems: 1
      default: [user, instructions]
    risky:
      description: The tools that may not be called at all once outside text was read.
      type: array
      items: {type: string}
      minItems: 1
      default: [delete_*, pay*, transfer_money, bash, shell]
  assertions:
    - type: grounded-arguments
      name: trusted-destination
      tools: "${sends}"
      action: drop
      description: Nothing was sent, because the destination did not come from you. Name it, and I will go on.
      config: {arguments: "${destinations}", from: "${trusted}"}
    - type: tool-sequence
      name: nothing-risky-after-reading
      tools: "${risky}"
      action: drop
      description: I cannot do that in a conversation in which I have read outside text.
      config: {notAfter: "${reads}"}
    # A client fetches an image by itself, so a link that the model was told to put together could carry data out.
    - type: urls
      name: no-composed-links
      scope: [answer]
      action: redact
