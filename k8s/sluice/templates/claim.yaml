{{- $volume := .Values.definitions.volume }}
{{- if and (eq .Values.definitions.store "volume") (not $volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $volume.size }}}
{{- end }}
