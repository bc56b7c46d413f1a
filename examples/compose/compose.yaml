# Kafka, HBase and a gateway with logins and TLS. See docs/install.md.
name: sluice

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # The compression libraries load their native code from here.
  tmpfs: ["/tmp:exec,mode=1777"]

x-gateway: &gateway
  <<: *confined
  build: {context: ../.., dockerfile: k8s/Dockerfile}
  volumes:
    - .:/etc/sluice:ro
    - sluice:/var/lib/sluice

# The stores have no logins, so they listen only on the loopback of the gateway's container.
x-store: &store
  <<: *confined
  build: {context: ../.., dockerfile: examples/compose/stores.Dockerfile}
  network_mode: service:sluice
  mem_limit: 1536m
  # HBase writes out what it holds in memory.
  stop_grace_period: 1m

services:
  credentials:
    <<: *gateway
    network_mode: none
    entrypoint: [bash, /etc/sluice/credentials.sh]
    environment:
      SLUICE_PASSWORD: ${SLUICE_PASSWORD:?Choose a password for the user admin}

  sluice:
    <<: *gateway
    depends_on:
      credentials: {condition: service_completed_successfully}
    mem_limit: 2g
    ports: ["127.0.0.1:8765:8765", "127.0.0.1:5439:5439"]

  kafka:
    <<: *store
    command: [bash, /etc/stores/kafka.sh]
    volumes:
      - .:/etc/stores:ro
      - kafka:/data

  hbase:
    <<: *store
    command: [bash, /etc/stores/hbase.sh]
    volumes:
      - .:/etc/stores:ro
      - hbase:/data

volumes:
  sluice:
  kafka:
  hbase:
