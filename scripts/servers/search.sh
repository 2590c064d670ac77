# Elasticsearch, with a password, and OpenSearch, whose plain distribution has no authentication.

# configure_search HOME PROGRAM NAME: writes HOME/config, with the settings on standard input added to NAME.yml.
configure_search() {
  local home=$1 program=$2 name=$3
  as_server mkdir "$home/config" "$home/logs" "$home/tmp"
  as_server cp "${program%/bin/*}/config/log4j2.properties" "$home/config"
  printf '%s\n' -Xms512m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError \
    "-Djava.io.tmpdir=$home/tmp" | as_server tee "$home/config/jvm.options" >/dev/null
  {
    cat
    cat <<YAML
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
path.data: $home/data
path.logs: $home/logs
cluster.routing.allocation.disk.threshold_enabled: false
YAML
  } | as_server tee "$home/config/$name.yml" >/dev/null
}

java_home() {
  local java
  java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || fail 3 "java was not found. Install Java 17 or 21."
  dirname "$(dirname "$(readlink -f "$java")")"
}

# A node listens before it has recovered its state, and refuses indices until then.
await_search() {
  await "$1" 'recovered \[0\] indices'
  await "$1" '\] started'
}

start_elasticsearch() {
  local home=$1 program java password
  program=$("$scripts/install-servers" elasticsearch)
  java=$(java_home)
  password=$(new_password)
  configure_search "$home" "$program" elasticsearch <<YAML
xpack.security.enabled: true
xpack.security.autoconfiguration.enabled: false
telemetry.metrics.enabled: false
telemetry.tracing.enabled: false
YAML
  # The file realm takes what has no hash's prefix as the password itself, which spares starting a JVM to hash it.
  as_server tee "$home/config/users" >/dev/null <<<"loadstar:$password"
  as_server tee "$home/config/users_roles" >/dev/null <<<"superuser:loadstar"
  launch "$home" env ES_JAVA_HOME="$java" ES_PATH_CONF="$home/config" ES_TMPDIR="$home/tmp" \
    CLI_JAVA_OPTS=-XX:TieredStopAtLevel=1 "$program"
  await_search "$home"
  await "$home" 'license .* valid'
  LOADSTAR_ELASTICSEARCH_URL="http://loadstar:$password@$(head -n 1 "$home/logs/http.ports")"
  export LOADSTAR_ELASTICSEARCH_URL
}

stop_elasticsearch() {
  halt "$1"
}

start_opensearch() {
  local home=$1 program java
  program=$("$scripts/install-servers" opensearch)
  java=$(java_home)
  configure_search "$home" "$program" opensearch </dev/null
  launch "$home" env OPENSEARCH_JAVA_HOME="$java" OPENSEARCH_PATH_CONF="$home/config" \
    OPENSEARCH_TMPDIR="$home/tmp" "$program"
  await_search "$home"
  LOADSTAR_OPENSEARCH_URL="http://$(head -n 1 "$home/logs/http.ports")"
  export LOADSTAR_OPENSEARCH_URL
}

stop_opensearch() {
  halt "$1"
}
