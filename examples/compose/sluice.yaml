server:
  host: 0.0.0.0
  tls: {certificate: /var/lib/sluice/cert.pem, key: /var/lib/sluice/key.pem}
  data-dir: /var/lib/sluice/data
engine:
  spill-directory: /var/lib/sluice
auth:
  password-file: /var/lib/sluice/users.txt
  roles:
    admin:
      users: [admin]
      grants: [{tables: "*", allow: [select, insert, update, delete, ddl, admin]}]
schemas:
  kafka: {type: kafka, writable: true, bootstrap-servers: "127.0.0.1:9092"}
  hbase: {type: hbase, writable: true, zookeeper: "127.0.0.1:2181"}
