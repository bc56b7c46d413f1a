{{/* Short enough for a suffix within a Service's 63 characters. A longer one keeps releases apart by a hash. */}}
{{- define "sluice.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-sluice") (hasPrefix "sluice" .Release.Name) -}}
{{- if or (gt (len $name) 57) (not (regexMatch "^[a-z][a-z0-9-]*$" $name)) -}}
sluice-{{ sha256sum .Release.Name | trunc 12 }}
{{- else -}}
{{ $name }}
{{- end -}}
{{- end -}}

{{- define "sluice.host" -}}
{{ include "sluice.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end -}}

{{- define "sluice.labels" -}}
{{ include "sluice.selector" . }}
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
app.kubernetes.io/managed-by: {{ quote .Release.Service }}
{{- end -}}

{{- define "sluice.scheme" -}}
{{ ternary "http" "https" .Values.tls.providedByProxy }}
{{- end -}}

{{- define "sluice.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (print (include "sluice.name" .) "-tls") }}
{{- end -}}

{{- define "sluice.metricsSecret" -}}
{{ .Values.serviceMonitor.existingSecret | default (print (include "sluice.name" .) "-metrics") }}
{{- end -}}

{{/* The conditions below are empty when false. */}}

{{- define "sluice.hasPasswordFile" -}}
{{ if or .Values.users.existingSecret .Values.users.passwordFile }}true{{ end }}
{{- end -}}

{{/* The PostgreSQL port relies on no proxy, so it needs the gateway's own certificate. */}}
{{- define "sluice.hasPostgres" -}}
{{ if and .Values.service.postgres (not .Values.tls.providedByProxy) }}true{{ end }}
{{- end -}}

{{- define "sluice.hasLink" -}}
{{ if ne .Values.definitions.store "volume" }}true{{ end }}
{{- end -}}
