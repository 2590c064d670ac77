# PostgreSQL, from the installed binaries.

postgres_binaries() {
  local folder
  for folder in "$(pg_config --bindir 2>/dev/null)" "$(dirname "$(command -v pg_ctl)")" /usr/lib/postgresql/*/bin; do
    if [[ $folder == /* && -x $folder/initdb && -x $folder/pg_ctl ]]; then
      echo "$folder"
      return
    fi
  done
  fail 3 "PostgreSQL's initdb and pg_ctl were not found. Install the server (Debian: apt-get install postgresql)."
}

start_postgres() {
  local home=$1 binaries password port
  binaries=$(postgres_binaries)
  password=$(new_password)
  echo "$password" | as_server tee "$home/password" >/dev/null
  as_server "$binaries/initdb" -D "$home/data" -U postgres -A scram-sha-256 --pwfile="$home/password" \
    -E UTF8 --locale=C.UTF-8 --no-sync >"$home.log" 2>&1 || fail 3 "initdb failed: $(cat "$home.log")"
  # Binding is the only sure test that a port is free.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    if as_server "$binaries/pg_ctl" -D "$home/data" -w -l "$home/log" \
      -o "-h 127.0.0.1 -p $port -c unix_socket_directories=" start >"$home.log" 2>&1 </dev/null; then
      export LOADSTAR_POSTGRES_URL="jdbc:postgresql://127.0.0.1:$port/postgres?user=postgres&password=$password"
      return
    fi
  done
  fail 3 "PostgreSQL did not start: $(cat "$home.log" "$home/log")"
}

stop_postgres() {
  if [[ -f $1/data/postmaster.pid ]]; then
    as_server "$(postgres_binaries)/pg_ctl" -D "$1/data" -w -m immediate stop >/dev/null
  fi
}
