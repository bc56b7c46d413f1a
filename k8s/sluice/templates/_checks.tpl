{{/* Refuses values that would leave the gateway open, lose its state with a pod, or have no effect. */}}
{{- define "sluice.checks" -}}
{{- $config := .Values.config -}}
{{- $auth := $config.auth | default dict -}}
{{- $schemas := $config.schemas | default dict -}}
{{- $tls := .Values.tls -}}
{{- $store := .Values.definitions.store -}}

{{- if not .Values.image.repository -}}
  {{- fail "Build k8s/Dockerfile, push the image to your registry, and set image.repository to it." -}}
{{- end -}}

{{- if regexMatch "[:@][^/]*$" .Values.image.repository -}}
  {{- fail "image.repository takes no tag. Put that in image.tag." -}}
{{- end -}}
{{- if not (regexMatch "^[0-9.]+(Mi|Gi|Ti|M|G|T)$" (toString .Values.resources.limits.memory)) -}}
  {{- fail "Write resources.limits.memory as 512Mi or 2Gi." -}}
{{- end -}}
{{- if and .Values.service.postgres (eq (int .Values.service.port) (int .Values.service.postgresPort)) -}}
  {{- fail "service.port and service.postgresPort must differ." -}}
{{- end -}}
{{- if and .Values.autoscaling.enabled (gt (int .Values.autoscaling.minReplicas) (int .Values.autoscaling.maxReplicas)) -}}
  {{- fail "autoscaling.minReplicas is above autoscaling.maxReplicas." -}}
{{- end -}}

{{- if contains ";token=" .Values.spark.url -}}
  {{- fail "spark.url goes into a ConfigMap, so give its token in spark.existingSecret." -}}
{{- end -}}
{{- if and .Values.spark.existingSecret (not .Values.spark.url) -}}
  {{- fail "spark.existingSecret needs spark.url." -}}
{{- end -}}

{{- $owned := dict
  "server.host" "service"
  "server.port" "service.port"
  "server.postgres-port" "service.postgres and service.postgresPort"
  "server.tls" "tls"
  "server.proxy-provides" "tls.providedByProxy"
  "server.data-dir" "definitions.store=volume"
  "server.shutdown-grace" "shutdownGraceSeconds"
  "engine.spill-directory" "spillMb"
  "engine.spill-mb" "spillMb"
  "engine.spark" "spark"
  "auth.password-file" "users"
  "auth.audit.file" "config.auth.audit.to=file"
  "definitions" "definitions"
  "replicas" "replicaCount and link" -}}
{{- range $path, $instead := $owned -}}
  {{- $section := $config -}}
  {{- $keys := splitList "." $path -}}
  {{- range initial $keys }}{{ $section = get $section . | default dict }}{{ end -}}
  {{- if hasKey $section (last $keys) -}}
    {{- fail (printf "The chart sets config.%s. Remove it, and use the value %s." $path $instead) -}}
  {{- end -}}
{{- end -}}

{{- if not (or (include "sluice.hasPasswordFile" .) (pick $auth "ldap" "jwt" "kerberos" "client-certificates")) -}}
  {{- fail "Without a login, everyone could read every source. Set users.existingSecret or users.passwordFile, or add ldap, jwt, kerberos or client-certificates to config.auth." -}}
{{- end -}}
{{- if and .Values.users.existingSecret .Values.users.passwordFile -}}
  {{- fail "Set only one of users.existingSecret and users.passwordFile." -}}
{{- end -}}

{{- if or (ne (len (compact (list $tls.existingSecret $tls.certificate $tls.providedByProxy))) 1) (ne (empty $tls.certificate) (empty $tls.key)) -}}
  {{- fail "Logins and rows need TLS. Set exactly one of tls.existingSecret, tls.certificate with tls.key, and tls.providedByProxy." -}}
{{- end -}}
{{- if $tls.providedByProxy -}}
  {{- if not (and .Values.networkPolicy.enabled .Values.networkPolicy.clients (eq .Values.service.type "ClusterIP")) -}}
    {{- fail "With tls.providedByProxy only the proxy may reach the gateway. Name it in networkPolicy.clients, and keep networkPolicy.enabled and the service.type ClusterIP." -}}
  {{- end -}}
  {{- if hasKey $auth "client-certificates" -}}
    {{- fail "config.auth.client-certificates needs the gateway's own certificate. Set tls.existingSecret in place of tls.providedByProxy." -}}
  {{- end -}}
  {{- if and .Values.ingress.enabled (not .Values.ingress.tlsSecret) -}}
    {{- fail "With tls.providedByProxy the Ingress needs a certificate. Set ingress.tlsSecret." -}}
  {{- end -}}
{{- end -}}

{{- if not $schemas -}}
  {{- fail "Add a source to config.schemas, such as kafka: {type: kafka, bootstrap-servers: \"broker:9092\"}." -}}
{{- end -}}
{{- if and (gt (len $schemas) 1) (not (get $config "default-schema")) -}}
  {{- fail "Helm does not keep the order of config.schemas, so none is the first. Set config.default-schema." -}}
{{- end -}}

{{- if and (eq $store "kafka") (ne (dig .Values.definitions.schema "type" "" $schemas) "kafka") -}}
  {{- fail "What CREATE TABLE and CREATE VIEW define must outlive a pod. Set definitions.schema to a Kafka schema of config.schemas, or definitions.store to volume (one replica) or none (they are refused)." -}}
{{- end -}}
{{- if and (eq $store "volume") (or .Values.autoscaling.enabled (gt (int .Values.replicaCount) 1)) -}}
  {{- fail "A volume serves one replica. Set replicaCount=1 with no autoscaling, or definitions.store=kafka." -}}
{{- end -}}
{{- if and (eq (dig "audit" "to" "" $auth) "file") (ne $store "volume") -}}
  {{- fail "An audit file would vanish with its pod. Remove config.auth.audit.to for standard output, or set definitions.store=volume." -}}
{{- end -}}

{{- if and .Values.autoscaling.enabled (not (or .Values.resources.requests.cpu .Values.resources.limits.cpu)) -}}
  {{- fail "The autoscaler measures against resources.requests.cpu. Set it." -}}
{{- end -}}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) -}}
  {{- fail "Set ingress.host to the name that clients connect to." -}}
{{- end -}}
{{- if and .Values.serviceMonitor.enabled $config.metrics -}}
  {{- fail "The chart sets config.metrics. Remove it, and use the value serviceMonitor.existingSecret." -}}
{{- end -}}
{{- end -}}
