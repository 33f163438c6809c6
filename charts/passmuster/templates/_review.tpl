{{- /* The declared sinks, with the review page's. */}}
{{- define "passmuster.sinks" -}}
{{- $sinks := deepCopy .Values.sinks }}
{{- if .Values.review.enabled }}
{{- if hasKey $sinks "review" }}
{{- fail "review.enabled declares the sink `review`; give the one under `sinks` another name" }}
{{- end }}
{{- $endpoint := print "https://passmuster-review." .Release.Namespace ".svc:8443/v1/cases" }}
{{- $token := dict "name" "passmuster-review-token" "key" "token" }}
{{- $_ := set $sinks "review" (dict "endpoint" $endpoint "secretKeyRef" $token "caFile" "/etc/passmuster/tls/ca.crt") }}
{{- end }}
{{- toYaml $sinks }}
{{- end }}

{{- define "passmuster.review.pod" -}}
{{- $review := .Values.review -}}
terminationGracePeriodSeconds: 30
# So that it may write to its volume. OpenShift assigns a group itself.
{{- with $review.fsGroup }}
securityContext: {fsGroup: {{ . }}, fsGroupChangePolicy: OnRootMismatch}
{{- end }}
containers:
  - args:
      - review
      - --kubernetes
      - --probes=[::]:8081
      - --sink-listen=[::]:8443
      - --sink-cert=/etc/passmuster/tls/tls.crt
      - --sink-key=/etc/passmuster/tls/tls.key
      - --sink-token-file=/etc/passmuster/token/token
      - --keep-days={{ $review.keepDays }}
      {{- if not $review.database.secretKeyRef }}
      - --database=/var/lib/passmuster/review.db
      {{- end }}
      {{- if $review.url }}
      - --listen=[::]:8090
      - {{ print "--url=" $review.url | quote }}
      - {{ print "--oidc-issuer=" (required "review.url needs review.oidc.issuer" $review.oidc.issuer) | quote }}
      - {{ print "--oidc-client-id=" (required "review.url needs review.oidc.clientId" $review.oidc.clientId) | quote }}
      - {{ print "--oidc-scopes=" (join " " $review.oidc.scopes) | quote }}
      - {{ print "--oidc-groups-claim=" $review.oidc.groupsClaim | quote }}
      {{- range $group, $namespaces := $review.groups }}
      - {{ print "--group=" $group "=" (join "," $namespaces) | quote }}
      {{- end }}
      {{- end }}
    {{- include "passmuster.container" (list . "review") | nindent 4 }}
      {{- with $review.database.secretKeyRef }}
      - {name: PASSMUSTER_DATABASE, valueFrom: {secretKeyRef: {{ toJson . }}}}
      {{- end }}
      {{- if $review.url }}
      - {name: PASSMUSTER_OIDC_CLIENT_SECRET, valueFrom: {secretKeyRef: {{ toJson $review.oidc.secretKeyRef }}}}
      {{- end }}
      {{- include "passmuster.privateCA.variable" . | nindent 6 }}
    ports:
      - {name: http, containerPort: 8090}
      - {name: sink, containerPort: 8443}
      - {name: probes, containerPort: 8081}
    volumeMounts:
      - {name: tls, mountPath: /etc/passmuster/tls, readOnly: true}
      - {name: token, mountPath: /etc/passmuster/token, readOnly: true}
      {{- if .Values.scorer.privateCA }}
      - {name: private-ca, mountPath: /etc/passmuster/ca, readOnly: true}
      {{- end }}
      {{- if not $review.database.secretKeyRef }}
      - {name: cases, mountPath: /var/lib/passmuster}
      {{- end }}
      - {name: tmp, mountPath: /tmp}
volumes:
  - name: tls
    secret: {secretName: passmuster-review-tls}
  - name: token
    secret: {secretName: passmuster-review-token}
  {{- include "passmuster.privateCA.volume" . | nindent 2 }}
  {{- if not $review.database.secretKeyRef }}
  - name: cases
    persistentVolumeClaim: {claimName: passmuster-review}
  {{- end }}
  - name: tmp
    emptyDir: {medium: Memory, sizeLimit: 64Mi}
{{- end }}
