# agentgateway -f config.yaml, with a scorer on the same machine.
backends:
  # For a scorer with a token and TLS, add `policies` here with `backendAuth` and `backendTLS`.
  - name: passmuster
    host: 127.0.0.1:8080
binds:
  - port: 3000
    listeners:
      - routes:
          - backends:
              - ai:
                  name: openai
                  provider: {openAI: {}}
            policies:
              # agentgateway shows a webhook only windows of a stream, and cannot replace one, so streams are refused.
              authorization:
                rules:
                  - require: json(request.body).with(body, !has(body.stream) || body.stream != true)
              ai:
                # Any other path is taken for Chat Completions. No guard runs on the types passthrough, detect and
                # realtime, so do not add those.
                routes:
                  /v1/messages: messages
                  /v1/responses: responses
                  /v1/embeddings: embeddings
                promptGuard:
                  # For assertions with `scope: [prompt]`.
                  request:
                    - webhook:
                        target: {backend: /passmuster}
                        failureMode: failClosed
                        headers:
                          ":path": '"/v1/agentgateway/request?passmuster-namespace=support&passmuster-label-app=helpdesk"'
                          x-passmuster-model: json(request.body).model
                          # A mask would lose images and tool calls, so a prompt with any is refused instead.
                          x-passmuster-text-only: 'json(request.body).messages.all(m, size(m) == 2 && m.content.startsWith("")) ? "true" : "false"'
                          # So is one that offers tools, since a call that holds the mask could not be stopped here.
                          x-passmuster-tools: 'json(request.body).with(body, has(body.tools) || has(body.functions) || has(body.prompt) ? "true" : "false")'
                          traceparent: request.headers["traceparent"]
                  response:
                    - webhook:
                        target: {backend: /passmuster}
                        failureMode: failClosed
                        # Each value is a CEL expression.
                        headers:
                          ":path": '"/v1/agentgateway?passmuster-namespace=support&passmuster-label-app=helpdesk"'
                          x-passmuster-model: json(request.body).model
                          # These tell several answers from the blocks of one, and a tool turn from an empty answer.
                          x-passmuster-answers: 'json(request.body).with(body, has(body.n) && body.n != null ? string(body.n) : "1")'
                          x-passmuster-tools: 'json(request.body).with(body, has(body.tools) || has(body.functions) || has(body.prompt) ? "true" : "false")'
                          traceparent: request.headers["traceparent"]
