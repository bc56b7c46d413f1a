#!/usr/bin/env bash
# HBase in standalone mode: ZooKeeper, a master and a region server in one process. It finds hbase-site.xml beside this file.
set -euo pipefail
options=(-Xmx1g -Djava.net.preferIPv4Stack=true -Dorg.slf4j.simpleLogger.defaultLogLevel=warn
  -Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true)
for package in java.lang java.lang.reflect java.nio jdk.internal.misc sun.nio.ch; do
  options+=("--add-opens=java.base/$package=ALL-UNNAMED")
done
exec java "${options[@]}" -cp "$(dirname "$0"):/opt/stores/hbase/*" org.apache.hadoop.hbase.master.HMaster start
