image: {repository: sluice-under-test, tag: "1.10", pullSecrets: ["0123"]}
config:
  auth:
    roles:
      admin:
        users: [ana]
        grants: [{tables: "*", allow: [select, ddl, admin]}]
  schemas:
    kafka:
      type: kafka
      bootstrap-servers: ${KAFKA_BROKERS}
      views:
        awkward: "SELECT '{{ .Release.Name }} <no value> \"a\": #b\n---\nkind: é' AS note"
env:
  - name: KAFKA_BROKERS
    valueFrom: {secretKeyRef: {name: sources, key: brokers}}
secretFiles: [{secret: sources, key: brokers, path: kafka/brokers}]
extraVolumes: [{name: files, emptyDir: {}}]
extraVolumeMounts: [{name: files, mountPath: /srv/files}]
javaOpts: -Xmx256m
spillMb: 2000000
autoscaling: {enabled: true}
networkPolicy:
  clients: [{namespaceSelector: {matchLabels: {team: "no"}}}]
ingress: {enabled: true, className: nginx, host: sluice.example.com}
serviceMonitor: {enabled: true, labels: {release: monitoring}}
podAnnotations: {note: "{{ 1 }} <no value>\nhostNetwork: true"}
podLabels: {team: "0123"}
nodeSelector: {pool: "true"}
tolerations: [{key: data, operator: Exists}]
