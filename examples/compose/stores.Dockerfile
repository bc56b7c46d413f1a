# Kafka's and HBase's servers, from Apache's own jars. Apache publishes no image of HBase.
FROM eclipse-temurin:17-jre-noble
ADD gateway/distribution/target/sluice-*-demo.tar /unpacked/
RUN mv /unpacked/sluice-*/demo /opt/stores \
  && useradd --no-log-init --uid 10002 --user-group --home-dir /data store \
  && install -d -o 10002 -g 10002 /data
USER 10002:10002
WORKDIR /data
