# Copy this file, name your clusters, and run: bin/sluice check --config sluice.yaml
# docs/configuration.md lists every key.
server:
  # Any other address needs logins and TLS: see docs/security.md.
  host: 127.0.0.1
  port: 8765
schemas:
  kafka:
    type: kafka
    bootstrap-servers: ${KAFKA_BROKERS}
  hbase:
    type: hbase
    zookeeper: ${HBASE_ZOOKEEPER}
