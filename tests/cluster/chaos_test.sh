#!/usr/bin/env bash
# chaos_test.sh BIN [FAULTS [SEED]]
# Kills, stops, freezes and cuts off real daemons while clients submit, harms the files of the state
# directory, and starves the coordinator of descriptors and memory. Every job must end once, with the
# right product or with one of those harms as its stated cause, and no sound matrix may be lost. It
# runs over TLS, in two network namespaces of its own.
set -euo pipefail
if [[ -z ${HCPA_IN_NAMESPACE:-} ]]; then
  unshare --map-root-user --net ip link add type veth || {
    echo "Skipped: this host allows no network namespace with a veth pair."
    exit 77
  }
  # In a PID namespace, every process that it starts ends with it.
  HCPA_IN_NAMESPACE=1 exec unshare --map-root-user --net --pid --kill-child --mount-proc "$0" "$@"
fi
PATH=$(realpath "$1"):$PATH
faults=${2:-10}
RANDOM=${3:-1}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
touch finished excused exits

fail() {
  tail -n 15 ./*.log
  echo "FAILED: $1"
  exit 1
}

unshare --net sleep infinity &
attic=$!
until [[ $(readlink "/proc/$attic/ns/net") != $(readlink /proc/self/ns/net) ]]; do sleep 0.01; done
ip link set lo up
ip link add desk type veth peer name attic netns "$attic"
ip address add 192.0.2.1/24 dev desk
ip link set desk up
nsenter -t "$attic" -n sh -c 'ip address add 192.0.2.2/24 dev attic && ip link set attic up'

hcpactl init --host 192.0.2.1 --out site >/dev/null
ctl() { timeout 240 hcpactl "$@" --config site/member/hcpactl.json; }
numpy() { OPENBLAS_NUM_THREADS=1 /usr/bin/python3 -c "import numpy as np; $1"; }
numpy 'r = np.random.default_rng(1); a, b = r.random((1100, 700), "f"), r.random((700, 900), "f")
np.save("A", a); np.save("B", b); np.save("exact", a.astype(float) @ b); np.save("spared", a[:7, :7])'

# Restarts a daemon whenever it ends, as systemd would.
supervise() {
  local name=$1
  shift
  while true; do
    "$@" --metrics off >>"$name.log" 2>&1 &
    echo $! >"$name.pid"
    wait $! || echo "$name $?" >>exits
    sleep 0.3
  done 2>/dev/null
}
worker=(cpu-worker --config site/member/cpu-worker.json --threads 1 --limit-gflops 0.7 --no-ceilings)
supervise coordinator hcpa-coordinator --config site/coordinator/hcpa-coordinator.json --state-dir state &
supervise near "${worker[@]}" --name near &
supervise far nsenter -t "$attic" -n "${worker[@]}" --name far &
supervise farther nsenter -t "$attic" -n "${worker[@]}" --name farther &

# What a command may fail with once the coordinator has been harmed.
causes='is damaged|was damaged|cut short|no longer knows|knows no|holds no matrix|memory|Too many open'
causes+='|temporarily unavailable|Threadpool Exhausted|cannot use .*state.db'

# Returns 1 for such a failure. A coordinator that is away when a command starts has accepted
# nothing, so that is tried again.
insist() {
  local name=$1
  shift
  until ctl "$@" --json >"$name.json" 2>"$name.log"; do
    if ! grep -q '^hcpactl: no coordinator answers' "$name.log"; then
      if [[ ! -e harmed ]] || ! grep -E "$causes" "$name.log" >>excused; then fail "$name: hcpactl $*"; fi
      sleep 0.5
      return 1
    fi
    sleep 0.2
  done
}
insist first put spared.npy
spared=$(grep -o 'm-[0-9a-f]*' first.json)

client() {
  local name=$1 round=0
  local schedules=(steal static-equal static-weighted)
  until [[ -e calm ]]; do
    local schedule=--schedule=${schedules[round++ % 3]}
    case $name in
      waiting) insist "$name" submit A.npy B.npy -o "$name.npy" "$schedule" ;;
      detached)
        insist "$name" submit A.npy B.npy --detach "$schedule" &&
          insist "$name" fetch "$(grep -o 'j-[0-9a-f]*' "$name.json" | head -n 1)" -o "$name.npy"
        ;;
      in-place) insist "$name" submit --random 900 --operands generated --no-fetch "$schedule" ;;
    esac || continue
    grep -q '"verified": true' "$name.json" || fail "$name: not verified"
    if [[ $name != in-place ]]; then
      numpy "assert np.allclose(np.load('$name.npy'), np.load('exact.npy'), rtol=2e-5)" || fail "$name: wrong"
      rm "$name.npy"
    fi
    echo "$name" >>finished
  done
}
clients=()
for name in waiting detached in-place; do
  client "$name" &
  clients+=($!)
done

# harm PICK OFFSET HOW: zeroes 4 KiB of a file, cuts it short or removes it.
harm() {
  local files file size
  if (($1 % 4 == 0)); then
    files=(state/state.db*)
  else
    mapfile -t files < <(find state/matrices -type f ! -name "*$spared*" -printf '%T@ %p\n' | sort -rn | head -n 5 | cut -d' ' -f2)
  fi
  ((${#files[@]} > 0)) || return 0
  file=${files[$1 / 4 % ${#files[@]}]}
  size=$(stat -c %s "$file") || return 0
  case $3 in
    0 | 1) dd if=/dev/zero of="$file" bs=4096 count=1 seek=$(($2 % (size / 4096 + 1))) conv=notrunc,nocreat status=none ;;
    2) truncate --no-create --size $((size / 2)) "$file" ;;
    3) rm -f "$file" ;;
  esac
}

# starve RESOURCE LIMIT: lowers one of the coordinator's soft limits for a while.
starve() {
  local pid before
  pid=$(cat coordinator.pid)
  before=$(prlimit --pid "$pid" "--$1" --noheadings --raw --output HARD)
  prlimit --pid "$pid" "--$1=$2:"
  sleep 2
  prlimit --pid "$pid" "--$1=$before:"
}

daemons=(coordinator near far farther)
for ((fault = 1; fault <= faults; ++fault)); do
  sleep "$((RANDOM % 2)).$((3 + RANDOM % 7))"
  name=${daemons[RANDOM % 4]}
  pid=$(cat "$name.pid")
  # Some outages end before they are noticed, and some after.
  seconds=$((RANDOM % 3 == 0 ? 6 : 1))
  kind=$((fault % 10))
  picks=("$RANDOM" "$RANDOM" $((RANDOM % 4)))
  if ((kind >= 5)); then touch harmed; fi
  case $kind in
    0) kill -TERM "$pid" || true ;;
    1 | 3) kill -KILL "$pid" || true ;;
    2) (kill -STOP "$pid" && sleep "$seconds" && kill -CONT "$pid") 2>/dev/null & ;;
    4) (ip link set desk down && sleep "$seconds" && ip link set desk up) & ;;
    5 | 8) harm "${picks[@]}" || true ;;
    6) starve nofile $((12 + RANDOM % 16)) 2>/dev/null & ;;
    7)
      kill -KILL "$(cat coordinator.pid)" || true
      harm "${picks[@]}" || true
      ;;
    9)
      kib=$(awk '/^VmSize/ { print $2 }' "/proc/$(cat coordinator.pid)/status" 2>/dev/null) || continue
      starve as $((1024 * (kib + picks[0]))) 2>/dev/null &
      ;;
  esac
done
# The last freeze, cut or shortage has yet to end.
sleep 6
touch calm
for pid in "${clients[@]}"; do wait "$pid" || fail "a client failed"; done

# The jobs of clients that gave up must end too.
for ((wait = 0; ; ++wait)); do
  insist last jobs && ! grep -qE '"state": "(queued|running)"' last.json && break
  ((wait < 120)) || fail "a job hangs"
  sleep 1
done
(($(grep -c '"state"' last.json) <= $(cat finished excused | wc -l))) || fail "there are more jobs than submits"
for name in waiting detached in-place; do grep -q "$name" finished || fail "$name: no job ended well"; done
insist last submit "$spared" "$spared" -o last.npy || insist last submit "$spared" "$spared" -o last.npy ||
  fail "a sound matrix was lost"
# 137 is our own kill, and 143 our SIGTERM to a daemon that had barely started. The coordinator
# exits with 1 to be restarted.
if grep -vE ' (137|143)$|^coordinator 1$' exits; then fail "a daemon crashed"; fi
if grep 'shut out' coordinator.log; then fail "a sound worker was blamed"; fi
echo "$faults faults, $(grep -c resuming coordinator.log) resumptions, $(grep -c 'coordinator 1$' exits) exits to be restarted:" \
  "$(wc -l <finished) jobs right, and $(wc -l <excused) commands failed with the cause."
