#!/usr/bin/env bash
# One KRaft node, with its data in the working directory.
set -euo pipefail
settings=$(dirname "$0")/kafka.properties
java=(java -Xmx1g -Djava.net.preferIPv4Stack=true -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -cp '/opt/stores/kafka/*')
"${java[@]}" kafka.tools.StorageTool format --ignore-formatted --cluster-id c2x1aWNlLWNvbXBvc2UtMQ --config "$settings"
exec "${java[@]}" kafka.Kafka "$settings"
