{{- include "sluice.checks" . -}}
{{- $name := include "sluice.name" . -}}
{{- $scheme := include "sluice.scheme" . -}}
{{- $hasLink := include "sluice.hasLink" . -}}
{{- /* A full emptyDir evicts the pod, so the gateway's own limit, which fails one query, has to come first. */ -}}
{{- $spillVolumeMb := add .Values.spillMb (div .Values.spillMb 10) 64 -}}
{{- $disk := dict "requests" (dict "ephemeral-storage" (printf "%dMi" (add $spillVolumeMb .Values.tmpMb))) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "sluice.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int .Values.replicaCount }}
  {{- end }}
  minReadySeconds: 10
  strategy:
    {{- if $hasLink }}
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- else }}
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "sluice.labels" . | fromYaml) .Values.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/config" (include "sluice.restartChecksum" .)) .Values.podAnnotations | toJson }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: false
      # A Service named sluice would set SLUICE_PORT and the like.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdownGraceSeconds 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "sluice.selector" $ | nindent 14 }}
        {{- end }}
      {{- range $key, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: sluice
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/sluice/sluice.yaml]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources: {{ mergeOverwrite $disk .Values.resources | toJson }}
          ports:
            - {name: {{ $scheme }}, containerPort: 8765}
            {{- if include "sluice.hasPostgres" . }}
            - {name: postgres, containerPort: 5439}
            {{- end }}
            {{- if $hasLink }}
            - {name: link, containerPort: 8766}
            {{- end }}
          env:
            {{- if $hasLink }}
            - name: SLUICE_REPLICA_SECRET
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.link.existingSecret | default (print $name "-link") | quote }}
                  key: secret
            {{- end }}
            {{- if .Values.serviceMonitor.enabled }}
            - name: SLUICE_METRICS_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "sluice.metricsSecret" . | quote }}
                  key: token
            {{- end }}
            {{- with .Values.spark.existingSecret }}
            - name: SLUICE_SPARK_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ quote . }}
                  key: token
            {{- end }}
            {{- with .Values.javaOpts }}
            {{- /* Kubernetes would expand $(NAME), and reads $$ as $. */}}
            - {name: JAVA_OPTS, value: {{ replace "$" "$$" . | toJson }}}
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          startupProbe:
            httpGet: {path: /health/live, port: {{ $scheme }}, scheme: {{ upper $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          # A restart fails every open query, so a long collection must not cause one.
          livenessProbe:
            httpGet: {path: /health/live, port: {{ $scheme }}, scheme: {{ upper $scheme }}}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: {{ $scheme }}, scheme: {{ upper $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          volumeMounts:
            # With a subPath, the files would not follow their Secrets and the ConfigMap.
            - {name: config, mountPath: /etc/sluice, readOnly: true}
            - {name: spill, mountPath: /var/spill}
            - {name: tmp, mountPath: /tmp}
            {{- if not $hasLink }}
            - {name: state, mountPath: /var/lib/sluice}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: config
          projected:
            defaultMode: 0440
            sources:
              - configMap:
                  name: {{ $name }}
                  items: [{key: sluice.yaml, path: sluice.yaml}]
              {{- if not .Values.tls.providedByProxy }}
              - secret:
                  name: {{ include "sluice.tlsSecret" . | quote }}
                  items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
              {{- end }}
              {{- if include "sluice.hasPasswordFile" . }}
              - secret:
                  name: {{ .Values.users.existingSecret | default (print $name "-users") | quote }}
                  items: [{key: users.txt, path: users.txt}]
              {{- end }}
              {{- range .Values.secretFiles }}
              - secret:
                  name: {{ quote .secret }}
                  items: [{{ pick . "key" "path" | toJson }}]
              {{- end }}
        - name: spill
          emptyDir: {sizeLimit: {{ $spillVolumeMb }}Mi}
        - name: tmp
          emptyDir: {sizeLimit: {{ int .Values.tmpMb }}Mi}
        {{- if not $hasLink }}
        - name: state
          persistentVolumeClaim:
            claimName: {{ .Values.definitions.volume.existingClaim | default $name | quote }}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
