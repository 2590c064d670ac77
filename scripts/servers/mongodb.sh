# MongoDB, with a password, and with the test commands that failpoints need.

start_mongodb() {
  local home=$1 server password port
  server=$("$scripts/install-servers" mongodb)
  password=$(new_password)
  # Diagnostics and the expiry of documents are off because they keep an idle server busy.
  launch "$home" "$server" --dbpath "$home" --bind_ip 127.0.0.1 --port 0 --nounixsocket \
    --auth --wiredTigerCacheSizeGB 0.25 --setParameter enableTestCommands=1 \
    --setParameter diagnosticDataCollectionEnabled=false --setParameter ttlMonitorEnabled=false
  await "$home" 'Waiting for connections'
  port=$(sed -n 's/.*Waiting for connections.*"port":\([0-9]*\).*/\1/p' "$home.log")
  create_mongodb_user "$port" "$password"
  export LOADSTAR_MONGODB_URL="mongodb://loadstar:$password@127.0.0.1:$port/?authSource=admin"
}

stop_mongodb() {
  halt "$1"
}

# The server comes without a client, so the one command that it takes before it has a user is sent as a bare OP_MSG.
# Bytes are written as hexadecimal digits, since a shell's strings cannot hold a zero.
create_mongodb_user() {
  local port=$1 password=$2 command message size reply
  command=$(bson_text createUser loadstar)$(bson_text pwd "$password")
  command+=04$(bson_name roles)$(bson_document "$(bson_text 0 root)")$(bson_text '$db' admin)
  # The request's number, the number that it answers, the operation, the flags and the kind of section.
  message=$(int32 1)$(int32 0)$(int32 2013)$(int32 0)00$(bson_document "$command")
  message=$(int32 $((${#message} / 2 + 4)))$message
  {
    printf '%b' "$(sed 's/../\\x&/g' <<<"$message")" >&3
    size=$(dd bs=1 count=4 <&3 2>/dev/null | od -An -tu4)
    reply=$(dd bs=1 count=$((size - 4)) <&3 2>/dev/null | LC_ALL=C tr -cd '[:print:]')
  } 3<>"/dev/tcp/127.0.0.1/$port"
  [[ $reply == *ok* && $reply != *errmsg* ]] || fail 3 "MongoDB did not create its user: $reply"
}

int32() {
  printf '%02x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16 & 255)) $(($1 >> 24))
}

bson_name() {
  printf '%s\0' "$1" | od -An -v -tx1 | tr -d ' \n'
}

bson_text() {
  echo "02$(bson_name "$1")$(int32 $((${#2} + 1)))$(bson_name "$2")"
}

bson_document() {
  echo "$(int32 $((${#1} / 2 + 5)))${1}00"
}
