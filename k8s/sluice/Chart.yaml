apiVersion: v2
name: sluice
description: A SQL gateway over Kafka and HBase
type: application
version: 0.1.0
appVersion: "0.1.0-SNAPSHOT"
kubeVersion: ">=1.27.0-0"
