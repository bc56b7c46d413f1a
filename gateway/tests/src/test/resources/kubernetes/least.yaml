image: {repository: sluice-under-test}
tls: {existingSecret: certificate}
users: {existingSecret: people}
config:
  schemas:
    kafka: {type: kafka, bootstrap-servers: "127.0.0.1:1"}
