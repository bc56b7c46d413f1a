{{- if .Values.serviceMonitor.enabled }}
{{- $monitor := .Values.serviceMonitor }}
{{- $scheme := include "sluice.scheme" . }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (include "sluice.labels" . | fromYaml) $monitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
    matchExpressions: [{key: app.kubernetes.io/component, operator: NotIn, values: [link]}]
  endpoints:
    - port: {{ $scheme }}
      scheme: {{ $scheme }}
      path: /metrics
      interval: {{ quote $monitor.interval }}
      authorization:
        type: Bearer
        credentials: {name: {{ include "sluice.metricsSecret" . | quote }}, key: token}
      {{- if $monitor.tlsConfig }}
      tlsConfig: {{ toJson $monitor.tlsConfig }}
      {{- else if eq $scheme "https" }}
      tlsConfig:
        serverName: {{ include "sluice.host" . }}
        ca:
          secret: {name: {{ include "sluice.tlsSecret" . | quote }}, key: tls.crt}
      {{- end }}
{{- end }}
