{{- $scheme := include "sluice.scheme" . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "sluice.selector" . | nindent 4 }}
  ports:
    - {name: {{ $scheme }}, appProtocol: {{ $scheme }}, port: {{ int .Values.service.port }}, targetPort: {{ $scheme }}}
    {{- if include "sluice.hasPostgres" . }}
    - {name: postgres, port: {{ int .Values.service.postgresPort }}, targetPort: postgres}
    {{- end }}
{{- if include "sluice.hasLink" . }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sluice.name" . }}-peers
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
    app.kubernetes.io/component: link
spec:
  clusterIP: None
  # A replica that is shutting down is not ready, and still holds cursors that the others must reach.
  publishNotReadyAddresses: true
  selector: {{- include "sluice.selector" . | nindent 4 }}
  ports:
    - {name: link, port: 8766, targetPort: link}
{{- end }}
