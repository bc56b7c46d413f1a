{{- if .Values.tls.certificate }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "sluice.name" . }}-tls
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc .Values.tls.certificate | quote }}
  tls.key: {{ b64enc .Values.tls.key | quote }}
{{- end }}
{{- if .Values.users.passwordFile }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "sluice.name" . }}-users
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
data:
  users.txt: {{ b64enc .Values.users.passwordFile | quote }}
{{- end }}
{{- $random := dict }}
{{- if and (include "sluice.hasLink" .) (not .Values.link.existingSecret) }}
  {{- $_ := set $random "link" "secret" }}
{{- end }}
{{- if and .Values.serviceMonitor.enabled (not .Values.serviceMonitor.existingSecret) }}
  {{- $_ := set $random "metrics" "token" }}
{{- end }}
{{- range $purpose, $key := $random }}
{{- $name := print (include "sluice.name" $) "-" $purpose }}
{{- /* Running pods hold the value in their environment, so it is made only once. */}}
{{- $installed := lookup "v1" "Secret" $.Release.Namespace $name }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sluice.labels" $ | nindent 4 }}
data:
  {{ $key }}: {{ dig "data" $key (randAlphaNum 64 | b64enc) $installed | quote }}
{{- end }}
