#!/usr/bin/env bash
# A one-node Grid Engine with the queue `main`, in a network namespace that has only loopback. As root, on Debian:
#   gridengine.sh up FOLDER NAMESPACE; ip netns exec NAMESPACE env SGE_ROOT=FOLDER qstat; gridengine.sh down FOLDER NAMESPACE
set -euo pipefail
export SGE_ROOT=$2 SGE_CELL=default
namespace=$3 host=$(hostname)
debian=/usr/share/gridengine common=$SGE_ROOT/default/common

up() {
    mkdir -p "/etc/netns/$namespace"
    # Grid Engine insists that a host's address leads back to its name.
    echo "127.0.0.1 $host localhost" >"/etc/netns/$namespace/hosts"
    ip netns add "$namespace"
    ip -n "$namespace" link set lo up
    ip -n "$namespace" addr add 127.0.0.2/8 dev lo
    ip netns exec "$namespace" "$0" start "$SGE_ROOT" "$namespace"
}

start() {
    mkdir -p "$common" "$SGE_ROOT"/{bin,spool/{qmaster/job_scripts,execd,spooldb}}
    ln -s /usr/lib/gridengine "$SGE_ROOT/bin/$("$debian/util/arch")"
    ln -s "$debian/util" "$SGE_ROOT/"
    echo "$host" >"$common/act_qmaster"
    local own_spool="s,/var/spool/gridengine,$SGE_ROOT/spool,"
    sed -e "$own_spool" -e 's/sgeadmin/none/' "$debian/default-bootstrap" >"$common/bootstrap"
    sed -e "$own_spool" -E -e 's/^(min_[ug]id).*/\1 0/' -e 's,^mailer.*,mailer /bin/true,' \
        "$debian/default-configuration" >"$SGE_ROOT/global"
    /usr/lib/gridengine/spoolinit berkeleydb libspoolb "$SGE_ROOT/spool/spooldb" init
    /usr/lib/gridengine/spooldefaults configuration "$SGE_ROOT/global"
    /usr/lib/gridengine/spooldefaults complexes "$debian/util/resources/centry"
    /usr/lib/gridengine/spooldefaults usersets "$debian/util/resources/usersets"
    /usr/lib/gridengine/spooldefaults managers root
    sge_qmaster
    wait_for qconf -sh
    qconf -as "$host"
    qconf -ssconf | sed -E -e 's/^(flush_(submit|finish)_sec).*/\1 1/' -e 's/^(schedule_interval).*/\1 0:0:2/' >"$SGE_ROOT/scheduler"
    qconf -Msconf "$SGE_ROOT/scheduler"
    qconf -sq | sed -E -e 's/^qname.*/qname main/' -e "s/^hostlist.*/hostlist $host/" -e "s/^slots.*/slots $(nproc --all)/" \
        -e 's/^(load_thresholds|pe_list).*/\1 NONE/' >"$SGE_ROOT/queue"
    qconf -Aq "$SGE_ROOT/queue"
    sge_execd
    wait_for node_has_reported
}

node_has_reported() {
    [[ $(qstat -F mem_free) == *mem_free=* ]]
}

wait_for() {
    for _ in $(seq 120); do "$@" >/dev/null 2>&1 && return; sleep 0.5; done
    "$@"
}

down() {
    for file in "$SGE_ROOT"/spool/{execd/*/execd,qmaster/qmaster}.pid; do
        if [ -f "$file" ] && grep -qs '^sge_' "/proc/$(<"$file")/comm"; then kill -KILL "$(<"$file")"; fi
    done
    ip netns del "$namespace"
    rm -rf "/etc/netns/$namespace"
}

"$1"
