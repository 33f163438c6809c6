# Makes enforced streams cheaper. List this folder under `components`, in a kustomization whose `resources` have
# ../envoy-gateway or ../envoy-ai-gateway. First set `extensionApis.enableLua` in Envoy Gateway's own config, or it
# fails every call. Written by `make generate`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: EnvoyExtensionPolicy, name: passmuster}
  patch: |
    - op: add
      path: /spec/lua
      value:
      - type: Inline
        inline: |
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
    - op: add
      path: /spec/extProc/0/metadata/writableNamespaces
      value: [passmuster, passmuster.stream]
    - {op: add, path: /spec/extProc/0/metadata/accessibleNamespaces/-, value: passmuster.rest}
- target: {kind: EnvoyProxy, name: passmuster-client}
  patch: |
    - op: add
      path: /spec/filterOrder
      value:
      - {name: envoy.filters.http.buffer, after: envoy.filters.http.ext_proc}
      - {name: envoy.filters.http.lua, after: envoy.filters.http.ext_proc}
