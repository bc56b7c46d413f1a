{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress }}
{{- $scheme := include "sluice.scheme" . }}
{{- $seconds := toString (int $ingress.timeoutSeconds) }}
{{- /* A request can wait as long as its query works, rows must not wait in a buffer, and a body has up to 8 MB. */}}
{{- $annotations := dict
  "nginx.ingress.kubernetes.io/backend-protocol" (upper $scheme)
  "nginx.ingress.kubernetes.io/proxy-read-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-send-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-body-size" "8m"
  "haproxy.org/server-ssl" (toString (eq $scheme "https"))
  "haproxy.org/timeout-server" (print $seconds "s") }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
  annotations: {{ mergeOverwrite $annotations $ingress.annotations | toJson }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      secretName: {{ $ingress.tlsSecret | default (include "sluice.tlsSecret" .) | quote }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "sluice.name" . }}
                port: {name: {{ $scheme }}}
{{- end }}
