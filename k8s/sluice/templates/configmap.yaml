apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
data:
  sluice.yaml: {{ include "sluice.config" . | printf "%s\n" | toJson }}
