#!/bin/bash
# Runs the Slurm recipe of pendula-sweep(7), as the manual prints it, on a one-node cluster.
#
# usage: tests/slurm.sh PENDULA [SIDE]
# SIDE replaces the 2048 points of each axis. It needs root, and Debian's slurmctld, slurmd,
# slurm-client, munge and iproute2. The cluster has its own configuration and key, and a network
# namespace with nothing but loopback, so it cannot meet another on the same machine.
set -euo pipefail

fail() {
    echo "slurm.sh: $*" >&2
    exit 1
}

[ -x "${1:-}" ] || fail "usage: tests/slurm.sh PENDULA [SIDE]"
for tool in slurmctld slurmd sbatch munged ip ss unshare; do
    command -v "$tool" >/dev/null || fail "$tool is not installed"
done
if [ "${PENDULA_SLURM_PID:-}" != $$ ]; then
    PENDULA_SLURM_PID=$$ exec unshare --net --uts "$0" "$@"
fi
hostname localhost
ip link set lo up
# Slurm resolves no name while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

pendula=$(realpath "$1")
side=${2:-2048}
manual=$(realpath "$(dirname "$0")/../man/pendula-sweep.7")
home=$(mktemp -d)
daemons=()
export SLURM_CONF=$home/slurm.conf PATH=$home/bin:$PATH

# await SECONDS COMMAND...
await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        [ "$SECONDS" -lt "$deadline" ] || return 1
        sleep 0.5
    done
}

node_is_idle() { [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; }
queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

clean_up() {
    local status=$? i
    set +e
    if [ "$status" -ne 0 ]; then
        tail -n 8 "$home"/*.log >&2
        [ "${#daemons[@]}" -eq 3 ] && timeout 10 scancel --partition only && await 20 queue_is_empty
    fi
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}"
        wait "${daemons[i]}"
    done
    rm -rf "$home"
    exit "$status"
}
trap clean_up EXIT
trap 'exit 1' INT TERM

start_cluster() {
    chmod 755 "$home"
    mkdir "$home/state" "$home/spool"
    (umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
    munged --foreground --key-file "$home/munge.key" --socket "$home/munge.socket" \
        --pid-file "$home/munge.pid" --seed-file "$home/munge.seed" >"$home/munged.log" 2>&1 &
    daemons+=($!)
    await 20 test -S "$home/munge.socket" || fail "munged did not start"

    # The node claims enough processors for two tasks at once.
    cat >"$SLURM_CONF" <<CONF
ClusterName=pendula
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=root
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16
PartitionName=only Nodes=localhost Default=YES
CONF
    slurmctld -D >"$home/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D >"$home/slurmd.log" 2>&1 &
    daemons+=($!)
    await 60 node_is_idle || fail "the node did not come up"
    if ss --no-header --listening --tcp --numeric | awk '{ print $4 }' | grep -v '^127\.0\.0\.1:'; then
        fail "a daemon listens beyond loopback"
    fi
}

recipe() {
    sed -n '/^\.Ss A Slurm job array/,/^\.Sh/p' "$manual" |
        sed -e "s/\\\\(aq/'/g" -e 's/\\e/\\/g' -e "s/:2048/:$side/g"
}

run_jobs() {
    eval "$1"
    await 3600 queue_is_empty || fail "the jobs did not finish"
}

mkdir "$home/bin" "$home/work"
ln -s "$pendula" "$home/bin/pendula"
cd "$home/work"
start_cluster

by_hand=$(recipe | sed -n '/^\.Bd/,/^\.Ed/{/^\./d; s/^\$ //; p}')
submit=$(recipe | sed -n 's/^\.Ql \(sbatch flips\.sh\) \.$/\1/p')
submit_again=$(recipe | sed -n 's/^\.Ql \(sbatch --array=7 .*\) \.$/\1/p')
join=$(recipe | sed -n 's/^\.Dl //p')
for command in "$by_hand" "$submit" "$submit_again" "$join"; do
    [ -n "$command" ] || fail "the manual's recipe has changed its form"
done

sh -ec "$by_hand"
[ -s part-001.csv ] || fail "the task that was tried by hand wrote nothing"
run_jobs "$submit"

mv part-007.csv lost.csv
if sh -c "$join" 2>/dev/null || [ -e flips.csv ]; then
    fail "the parts were joined although one is missing"
fi
run_jobs "$submit_again"
sh -c "$join"

sed -e 's/ --shard "[^"]*"//' -e 's/--force -o .*/-o whole.csv/' flips.sh |
    SLURM_CPUS_PER_TASK=2 sh
[ "$(wc -l <flips.csv)" -eq $((side * side + 1)) ] || fail "the map has the wrong number of rows"
cmp flips.csv whole.csv || fail "the joined parts differ from one whole sweep"
echo "100 tasks made the same $side x $side map as one sweep"
