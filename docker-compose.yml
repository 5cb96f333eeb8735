# One broker, and Bloomweir between the topics "urls" and "new-urls". See topology-docs/operations.md.
#
#   docker compose up --build                  status page on http://localhost:8080
#   docker compose up --scale bloomweir=2      two instances, each the other's standby
#
# Look-ups stay off until you export BLOOMWEIR_HTTP_TOKEN, for example "$(openssl rand -hex 16)".
name: bloomweir

x-kafka-image: &kafka-image apache/kafka:4.4.0

services:
  kafka:
    image: *kafka-image
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # Kafka's defaults for its own topics need three brokers.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
    volumes:
      - kafka-data:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 30s
      start_period: 60s

  topics:
    image: *kafka-image
    depends_on:
      kafka:
        condition: service_healthy
    entrypoint: [sh, -ec]
    command:
      - |
        for topic in urls new-urls duplicate-urls; do
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 \
            --create --if-not-exists --partitions 4 --topic "$$topic"
        done

  bloomweir:
    build:
      context: .
      dockerfile: src/docker/Dockerfile
    depends_on:
      topics:
        condition: service_completed_successfully
    environment:
      BLOOMWEIR_BOOTSTRAP_SERVERS: ${BLOOMWEIR_BOOTSTRAP_SERVERS:-kafka:19092}
      BLOOMWEIR_APPLICATION_ID: url-dedup
      BLOOMWEIR_INPUT: urls
      BLOOMWEIR_OUTPUT: new-urls
      BLOOMWEIR_DUPLICATES: duplicate-urls
      BLOOMWEIR_AS: url
      BLOOMWEIR_EXPECTED_ITEMS: 10M
      BLOOMWEIR_MAX_MEMORY: 384M
      BLOOMWEIR_HTTP_HOST: 0.0.0.0
      BLOOMWEIR_HTTP_PORT: ${BLOOMWEIR_HTTP_PORT:-8080}
      BLOOMWEIR_HTTP_TOKEN: ${BLOOMWEIR_HTTP_TOKEN:-}
      BLOOMWEIR_KAFKA_NUM_STANDBY_REPLICAS: 1
    ports:
      - 127.0.0.1:8080-8081:${BLOOMWEIR_HTTP_PORT:-8080}
    volumes:
      - state:/var/lib/bloomweir
    mem_limit: 2g
    stop_grace_period: 1m # A clean stop saves the filters, so that the next start need not restore them.
    restart: on-failure:5
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  kafka-data:
  state:
