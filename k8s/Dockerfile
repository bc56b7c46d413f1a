# From the checkout's root:
#   mvn -Dquick -DskipTests package
#   docker build -f k8s/Dockerfile -t sluice .
ARG JAVA_IMAGE=eclipse-temurin:25-jre-noble

FROM ${JAVA_IMAGE} AS unpacked
# The second archive is there only after a build with -Pspark.
ADD gateway/distribution/target/sluice-*.tar.gz gateway/distribution/target/sluice-*-spark.tar /unpacked/
# Fails if an earlier version's tarball is there too.
RUN mv /unpacked/sluice-* /sluice

FROM ${JAVA_IMAGE}
# Hadoop's client looks its user up by number, and fails without a name.
RUN groupadd --gid 10001 sluice \
  && useradd --no-log-init --uid 10001 --gid 10001 --home-dir /var/lib/sluice --shell /usr/sbin/nologin sluice \
  && install -d -o 10001 -g 10001 /var/lib/sluice
COPY --from=unpacked /sluice /opt/sluice
# The rest of the container's memory is for the JVM's code, its threads and the clients' buffers.
ENV PATH=/opt/sluice/bin:$PATH LANG=C.UTF-8 SLUICE_HEAP_PERCENT=70
USER 10001:10001
WORKDIR /var/lib/sluice
EXPOSE 8765 5439 8766
ENTRYPOINT ["/opt/sluice/bin/sluice"]
CMD ["serve", "--config", "/etc/sluice/sluice.yaml"]
