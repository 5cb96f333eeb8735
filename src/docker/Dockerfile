# From the project's root: docker build -f src/docker/Dockerfile -t bloomweir .

FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /build
COPY .mvn .mvn
COPY LICENSE pom.xml ./
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --quiet -Papp package

FROM eclipse-temurin:25-jre
RUN useradd --uid 10001 --user-group --no-create-home bloomweir \
 && install -d -m 750 -o bloomweir -g bloomweir /var/lib/bloomweir
COPY --from=build /build/target/bloomweir-app.jar /opt/bloomweir-app.jar
USER 10001:10001
VOLUME /var/lib/bloomweir

# Each instance claims a numbered folder in $XDG_STATE_HOME/bloomweir, so replicas can share the volume.
ENV XDG_STATE_HOME=/var/lib
ENV BLOOMWEIR_HTTP_HOST=0.0.0.0
ENV BLOOMWEIR_HTTP_PORT=8080
EXPOSE 8080

# Liveness, so that nothing restarts a container in the middle of a long restore. The image has no curl.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$BLOOMWEIR_HTTP_PORT && printf 'GET /health/live HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]

ENTRYPOINT ["java", "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError", "--sun-misc-unsafe-memory-access=allow", "-jar", "/opt/bloomweir-app.jar"]
CMD ["run"]
