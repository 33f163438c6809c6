# Envoy in a cluster, in front of OpenAI, with the scorer that the chart installs. kustomization.yaml deploys this file
# with the client certificate that it needs. To use a token instead, add `authorization: Bearer TOKEN` to
# `initial_metadata`, and use port 50051. Written by `make generate`.
node: {id: passmuster-gateway, cluster: passmuster-gateway}
layered_runtime:
  layers:
  - name: passmuster
    static_layer: {envoy.reloadable_features.ext_proc_return_stop_iteration: false}
static_resources:
  listeners:
  - name: llm
    address:
      socket_address: {address: 0.0.0.0, port_value: 10000}
    filter_chains:
    - filters:
      - name: envoy.filters.network.http_connection_manager
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          stat_prefix: llm
          stream_idle_timeout: 600s
          upgrade_configs:
          - {upgrade_type: websocket}
          access_log:
          - name: envoy.access_loggers.stdout
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.access_loggers.stream.v3.StdoutAccessLog
              log_format:
                json_format: {time: '%START_TIME%', path: '%PATH(NQ:ORIG_OR_PATH)%', status: '%RESPONSE_CODE%', details: '%RESPONSE_CODE_DETAILS%',
                  duration_ms: '%DURATION%', verdict: '%DYNAMIC_METADATA(passmuster:verdict)%', audit_verdict: '%DYNAMIC_METADATA(passmuster:audit_verdict)%',
                  decision_id: '%DYNAMIC_METADATA(passmuster:decision_id)%'}
          route_config:
            virtual_hosts:
            - name: llm
              domains: ['*']
              routes:
              - match: {prefix: /}
                route: {cluster: provider, host_rewrite_literal: api.openai.com, timeout: 0s}
          http_filters:
          - name: passmuster.bypass
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
              default_source_code:
                inline_string: |
                  -- Delivers the bytes that passmuster.gather sends round the scorer, and drops them when the scorer echoes them.
                  function envoy_on_response(handle)
                    if (handle:streamInfo():dynamicMetadata():get("passmuster.stream") or {}).mode ~= "passthrough" then return end
                    local sent, echoed, open, begun = 0, 0, false, false
                    for chunk in handle:bodyChunks() do
                      local metadata, size = handle:streamInfo():dynamicMetadata(), chunk:length()
                      local out = open and metadata:get("passmuster.bypass").bytes or ""
                      -- An empty chunk shows that ext_proc passes on those that it has emptied, which is what wakes this script.
                      if out ~= "" or (size == 0 and not open) then
                        metadata:set("passmuster.bypass", "bytes", "")
                        open = true
                      end
                      -- The first bytes to come this way are the whole stream so far.
                      if out ~= "" and not begun then out, begun = out:sub(sent + 1), true end
                      sent, echoed = sent + #out, echoed + size
                      if echoed > sent then out, sent = out .. chunk:getBytes(size - (echoed - sent), echoed - sent), echoed end
                      if begun then chunk:setBytes(out) end
                    end
                  end
          - name: envoy.filters.http.ext_proc
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExternalProcessor
              grpc_service:
                envoy_grpc: {cluster_name: passmuster}
                initial_metadata:
                - {key: passmuster-namespace, value: support}
                - {key: passmuster-label-app, value: helpdesk}
                retry_policy:
                  retry_on: connect-failure,refused-stream,cancelled,unavailable
                  retry_back_off: {base_interval: 0.01s}
                  num_retries: 3
                  retry_host_predicate:
                  - name: previous_hosts
                    typed_config: {'@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate}
                  host_selection_retry_max_attempts: 5
              failure_mode_allow: false
              message_timeout: 15s
              allow_content_length_header: true
              processing_mode: {request_header_mode: SEND, response_header_mode: SEND, request_body_mode: FULL_DUPLEX_STREAMED,
                response_body_mode: FULL_DUPLEX_STREAMED, request_trailer_mode: SEND, response_trailer_mode: SEND}
              metadata_options:
                receiving_namespaces:
                  untyped: [passmuster, passmuster.stream]
                forwarding_namespaces:
                  untyped: [passmuster.rest]
          - name: passmuster.gather
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
              default_source_code:
                inline_string: |
                  -- Sends the scorer a stream in a few large pieces, as each piece costs it far more than the checks do.
                  -- The scorer says what the policies need. Until it has, and in any other response, nothing is changed.
                  local STREAMS = {"text/event%-stream", "application/x%-ndjson", "application/vnd%.amazon%.eventstream"}
                  local MOST_BYTES = {passthrough = 262144, held = 262144, incremental = 3072}
                  local MOST_MS = 175
                  -- A client may hang up at these. The last is Anthropic's, as Bedrock wraps it.
                  local LAST_EVENTS = {"%[DONE%]", "message_stop", "response%.completed", "response%.incomplete", '"done": ?true',
                                       "event: error", '"error": ?{', "eyJ0eXBlIjoibWVzc2FnZV9zdG9w"}
                  -- Nothing may follow these for a while, and a script has no timer by which to send what it holds.
                  local BEFORE_A_PAUSE = {"_block_stop", "%.done", "BlockStop", "event: error", '"error": ?{'}

                  local function has(text, patterns)
                    for _, pattern in ipairs(patterns) do
                      if text:find(pattern) then return true end
                    end
                    return false
                  end

                  function envoy_on_response(handle)
                    local headers = handle:headers()
                    if headers:get(":status") ~= "200" or headers:get("content-length") or headers:get("content-encoding")
                      or not has(headers:get("content-type") or "", STREAMS) then return end
                    local mode, bypassing, latest, since, before
                    local gathered, size, count, early, tail = {}, 0, 0, "", ""
                    for chunk in handle:bodyChunks() do
                      local metadata, bytes = handle:streamInfo():dynamicMetadata(), chunk:getBytes(0, chunk:length())
                      latest, gathered[#gathered + 1], size, count = chunk, bytes, size + #bytes, count + 1
                      if not bypassing then
                        mode = (metadata:get("passmuster.stream") or {}).mode
                        bypassing = mode == "passthrough" and early and metadata:get("passmuster.bypass")
                      end
                      local due, over = not mode or size >= MOST_BYTES[mode], false
                      if bypassing then
                        over = has(tail .. bytes, LAST_EVENTS)
                        if not over then metadata:set("passmuster.bypass", "bytes", early .. bytes) end
                        early = ""
                      else
                        -- The first events name the model, which may change the mode.
                        due = due or mode == "passthrough" or (mode == "held" and count <= 2)
                        early = early and #early < 16384 and early .. bytes
                      end
                      if mode == "passthrough" then
                        tail = (tail .. bytes):sub(-32)
                      elseif mode == "incremental" then
                        -- The next chunk is expected after as long as this one took.
                        local now = handle:timestamp()
                        since = since or now
                        due, before = due or (now - since) + (now - (before or 0)) >= MOST_MS or has(bytes, BEFORE_A_PAUSE), now
                      end
                      if not (due or over) then
                        chunk:setBytes("")
                      else
                        if #gathered > 1 then chunk:setBytes(table.concat(gathered)) end
                        if over then return end
                        gathered, size, since = {}, 0, nil
                      end
                    end
                    if size == 0 then return end
                    if handle:trailers() then
                      -- No chunk is left to put it in.
                      handle:streamInfo():dynamicMetadata():set("passmuster.rest", "base64", handle:base64Escape(table.concat(gathered)))
                    else
                      latest:setBytes(table.concat(gathered))
                    end
                  end
          - name: envoy.filters.http.router
            typed_config: {'@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router}
    per_connection_buffer_limit_bytes: 33554432
    enable_reuse_port: false
  clusters:
  - name: passmuster
    type: STRICT_DNS
    dns_lookup_family: V4_PREFERRED
    circuit_breakers:
      thresholds:
      - {max_connections: 10000, max_pending_requests: 10000, max_requests: 10000, max_retries: 10000}
    load_assignment:
      cluster_name: passmuster
      endpoints:
      - lb_endpoints:
        - endpoint:
            address:
              socket_address: {address: passmuster-scorer.passmuster.svc, port_value: 50052}
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        common_tls_context:
          alpn_protocols: [h2]
          tls_certificate_sds_secret_configs:
          - name: certificate
            sds_config:
              path_config_source: {path: /etc/envoy/certificate.yaml}
          combined_validation_context:
            default_validation_context:
              match_typed_subject_alt_names:
              - san_type: DNS
                matcher: {exact: passmuster-scorer.passmuster.svc}
            validation_context_sds_secret_config:
              name: authority
              sds_config:
                path_config_source: {path: /etc/envoy/authority.yaml}
        sni: passmuster-scorer.passmuster.svc
    typed_extension_protocol_options:
      envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
        '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
        explicit_http_config:
          http2_protocol_options:
            connection_keepalive: {interval: 3s, timeout: 10s}
    health_checks:
    - grpc_health_check: {}
      interval: 1s
      no_traffic_interval: 1s
      unhealthy_interval: 0.25s
      timeout: 5s
      unhealthy_threshold: 2
      healthy_threshold: 1
    outlier_detection: {split_external_local_origin_errors: true, consecutive_local_origin_failure: 1, enforcing_consecutive_5xx: 0,
      max_ejection_percent: 100}
    common_lb_config:
      healthy_panic_threshold: {value: 1}
      update_merge_window: 0s
  - name: provider
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    circuit_breakers:
      thresholds:
      - {max_connections: 10000, max_pending_requests: 10000, max_requests: 10000, max_retries: 10000}
    load_assignment:
      cluster_name: provider
      endpoints:
      - lb_endpoints:
        - endpoint:
            address:
              socket_address: {address: api.openai.com, port_value: 443}
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        common_tls_context:
          validation_context:
            trusted_ca: {filename: /etc/ssl/certs/ca-certificates.crt}
            match_typed_subject_alt_names:
            - san_type: DNS
              matcher: {exact: api.openai.com}
        sni: api.openai.com
