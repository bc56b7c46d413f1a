{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8765
        {{- if include "sluice.hasPostgres" . }}
        - port: 5439
        {{- end }}
      {{- with .Values.networkPolicy.clients }}
      from: {{ toJson . }}
      {{- end }}
    {{- if include "sluice.hasLink" . }}
    - ports:
        - port: 8766
      from:
        - podSelector:
            matchLabels: {{- include "sluice.selector" . | nindent 14 }}
    {{- end }}
{{- end }}
