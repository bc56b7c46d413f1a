schemas:
  kafka:
    type: kafka
    writable: true
    bootstrap-servers: ${KAFKA}
  hbase:
    type: hbase
    writable: true
    zookeeper: ${ZOOKEEPER}
    tables:
      users:
        key:
          - {name: id, type: VARCHAR}
        columns:
          - {name: name, cell: "d:name", type: VARCHAR}
          - {name: country, cell: "d:country", type: VARCHAR}
          - {name: age, cell: "d:age", type: INTEGER, encoding: text}
