{{/* sluice.yaml: the user's config, with the keys that have to agree with the pod. */}}
{{- define "sluice.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- $server := dict "host" "0.0.0.0" "port" 8765 "shutdown-grace" (printf "%ds" (int .Values.shutdownGraceSeconds)) -}}
{{- $_ := set $server "postgres-port" (ternary "off" 5439 (empty (include "sluice.hasPostgres" .))) -}}
{{- if .Values.tls.providedByProxy -}}
  {{- $_ = set $server "proxy-provides" (list "tls") -}}
{{- else -}}
  {{- $_ = set $server "tls" (dict "certificate" "tls.crt" "key" "tls.key") -}}
{{- end -}}

{{- $auth := dict "audit" (dict "to" (dig "auth" "audit" "to" "stdout" $config)) -}}
{{- if eq $auth.audit.to "file" -}}
  {{- $_ = set $auth.audit "file" "/var/lib/sluice/audit.log" -}}
{{- end -}}
{{- if include "sluice.hasPasswordFile" . -}}
  {{- $_ = set $auth "password-file" "users.txt" -}}
{{- end -}}

{{- $engine := dict "spill-directory" "/var/spill" "spill-mb" (int .Values.spillMb) -}}
{{- with .Values.spark.url -}}
  {{- $url := . -}}
  {{- if $.Values.spark.existingSecret -}}
    {{- $url = print $url (ternary "" "/" (regexMatch "^sc://.*/" $url)) ";token=${SLUICE_SPARK_TOKEN}" -}}
  {{- end -}}
  {{- $_ = set $engine "spark" (dict "url" $url "auto-above-rows" (int64 $.Values.spark.autoAboveRows)) -}}
{{- end -}}
{{- $own := dict "server" $server "auth" $auth "engine" $engine -}}
{{- if include "sluice.hasLink" . -}}
  {{- $peers := printf "%s-peers.%s.svc:8766" (include "sluice.name" .) .Release.Namespace -}}
  {{- $_ = set $own "replicas" (dict "secret" "${SLUICE_REPLICA_SECRET}" "port" 8766 "peers" (list $peers)) -}}
{{- else -}}
  {{- $_ = set $server "data-dir" "/var/lib/sluice/data" -}}
{{- end -}}
{{- if eq .Values.definitions.store "kafka" -}}
  {{- $_ = set $own "definitions" (pick .Values.definitions "schema" "topic") -}}
{{- end -}}
{{- if .Values.serviceMonitor.enabled -}}
  {{- $_ = set $own "metrics" (dict "token" "${SLUICE_METRICS_TOKEN}") -}}
{{- end -}}
{{ toYaml (mergeOverwrite $config $own) }}
{{- end -}}

{{/* The gateway reloads its roles, users and certificate, so those are not a part of it. */}}
{{- define "sluice.restartChecksum" -}}
{{- $config := include "sluice.config" . | fromYaml -}}
{{- $_ := unset $config.auth "roles" -}}
{{ toJson $config | sha256sum }}
{{- end -}}
