"""What programs do. The first row that matches decides; `Arguments.match` reads the patterns.

Besides effects, a row may say: `values`, the options that take one; `runs` or `shell`, the operands
after which a command or a line of shell follows; `verbs`, to go by the subcommand's verb. An
empty pattern matches every call.
"""

from functools import cache

PROGRAM_TABLE = """
: } [ test true false cd pwd pushd popd echo printf for case read set unset export local declare
readonly shift exit return break continue wait sleep type which whereis man cat tac head tail less
more nl grep egrep fgrep zgrep zcat rg jq cut tr sort uniq wc column paste join comm diff cmp rev
fold fmt seq expr bc base64 xxd od hexdump strings md5sum sha1sum sha256sum basename dirname ls dir
realpath readlink stat file tree du df free uptime ps pgrep pidof pstree top htop vmstat iostat
mpstat sar pidstat lsof lsblk blkid findmnt lscpu lsmod nproc uname hostname whoami id groups who w
last getent printenv dig nslookup host ping traceroute tracepath mtr ss netstat telnet tcpdump
whois openssl mktemp numfmt envsubst yes clear stern kubectx kubens kustomize kubelogin pg_isready
pg_dump mysqldump lvs vgs pvs nvidia-smi apt-cache dpkg-query ipconfig tasklist findstr lsb_release
arp ethtool nmap jstack jstat jps xzcat bzcat shopt let mapfile ulimit getfacl chronyc history
  read
ufw kill pkill killall reboot shutdown halt poweroff chown chgrp ln useradd usermod groupadd passwd
scp umount swapoff swapon renice modprobe createdb vacuumdb reindexdb logrotate resize2fs taskkill
  change
rmdir unlink shred truncate mkfs mkswap wipefs blkdiscard lvremove vgremove pvremove userdel
deluser groupdel dropdb dropuser del rd
  destroy
sudo doas env
  values -u -g --user
  runs
  unknown -i|-s
  read
nohup time command exec builtin stdbuf setsid busybox microk8s
  runs
  read
nice ionice
  values -n -c
  runs
nsenter
  values -t --target
  runs
cmd flock
  shell *
timeout chroot
  values -s -k --signal
  runs *
xargs
  values -I -n -P -L -d -a -s --max-args --max-procs
  runs
  read
watch eval parallel
  values -n --interval -j
  shell
ssh
  values -i -p -o -l -J -F -L -R -D
  shell *
kubectl k oc
  values -n --namespace --context --kubeconfig --cluster --user -s --server --token --as -v -o
  values --request-timeout --output -l --selector -f --filename -c --container -p --image --from
  runs exec|run|debug *
  reveal get secret*|*,secret* -o=*json*|-o=yaml|-o=*template*|--output=*json*|--output=yaml
  reveal create token, config view --raw|--flatten
  destroy delete, apply --prune, replace --force, drain --delete-emptydir-data|--delete-local-data
  read get|describe|logs|top|explain|events|diff|wait|version|api-*|cluster-info|kustomize|proxy
  read port-forward, rollout status|history, auth can-i|whoami, apply view-*, cp *:*
  read config view|get-*|current-context|use-context|use|set-context
  change apply|create|patch|replace|edit|set|scale|autoscale|rollout|label|annotate|taint|expose
  change cordon|uncordon|drain|cp|run|debug|certificate|config|auth
helm
  values -n --namespace --kube-context --kubeconfig
  destroy uninstall|delete|del|un
  read list|ls|get|status|hist*|show|inspect|search|template|lint|diff|env|version|verify|pull
  read repo, dep* list
  change install|upgrade|rollback|test|push|package|create|dep*|registry|plugin
terraform tofu terragrunt
  destroy destroy, apply -destroy|-replace, state rm, workspace delete, run-all destroy
  reveal state pull, output -raw|-json
  read plan|show|validate|init|output|providers|graph|version|get, fmt -check, state list|show
  read workspace list|show|select
  change apply|import|taint|untaint|state|workspace|force-unlock|refresh|fmt
azd
  values -e --environment -C --cwd
  reveal env get-value*, auth token
  read --preview, monitor, env select
  verbs
azcopy
  destroy --delete-destination
  verbs
docker podman nerdctl crictl docker-compose
  values -H --host --context -u --user -e --env -w -v --volume --name --network -p --file
  runs exec|run *, compose|container exec|run *
  read logs|inspect|images|pods|port, * df, compose config|images
  destroy @down -v|--volumes|--rmi
  change pull, compose @pull|down, down
  verbs
git
  values -C -c -m
  change rm --cached
  read clean -n, stash|worktree list|show, remote -v, remote show|get-url, config --get*|--list|-l
  destroy push -f|--force*|-d|--delete|--mirror|--prune, push @+*|:*, reset --hard, clean, rm
  destroy branch|tag -d|-D|--delete, stash drop|clear, filter-*, reflog expire, checkout @.
  change restore --staged
  destroy restore ., update-ref -d
  read status|log|diff|show*|blame|grep|fetch|clone|ls-*|rev-*|describe|shortlog|reflog|cat-file
  read branch|tag -l|--list|--contains|--merged
  change branch|tag|remote *, add|commit|push|pull|merge|rebase|revert|reset|restore|checkout
  change switch|stash|cherry-pick|config|init|apply|mv|gc
  read branch|tag|remote
redis-cli valkey-cli
  values -h -p -a -n -u --user --pass --pattern -i -r
  destroy flush*|del|unlink|hdel|xdel|*trim|*rem|zremrange*, eval *del*|*flush*|*unlink*
  read get|mget|hget*|hmget|*keys|*scan|*range*|*len|*card|smembers|*ttl|type|exists|info|ping
  read dbsize|monitor|role|time|memory|latency|object|xinfo, * get|list|info|nodes|slots|len
  read --scan|--bigkeys|--memkeys|--hotkeys|--stat|--latency*
  change *set*|*expire*|incr*|decr*|*push|*pop|*add|config|client|*save|shutdown|rename|publish
systemctl
  read is-*|cat|list-*|status|show, --failed
  change *
service
  read * status, --status-all
  change
aws
  values --region --profile --output
  destroy * terminate-*|rb, s3 sync --delete
  verbs
gcloud gsutil gh argocd flux velero pulumi func vault acr helmfile zfs rclone http *ctl
  values -n --namespace --context -R --repo --project --endpoints
  destroy --prune, api @delete
  unknown api -X|--method|-f|-F|--field|--input
  read proxy-*, endpoint, api
  verbs
apt apt-get yum dnf apk pip pip3 npm
  read freeze|policy
  verbs
kafka-topics kafka-consumer-groups
  destroy --delete*
  read --list|--describe
  change
nc dpkg rpm
  read -z|-l|-q
ifconfig route timedatectl hostnamectl
  change @add|del|up|down|set-*
  read
kubeadm
  destroy reset
  verbs
journalctl
  destroy --vacuum-*
  read
dmesg
  change -c|-C|--clear
  read
date
  values -d -I
  change -s|--set
  read
sysctl
  change -w|-p, *=*
  read
ip
  change @add|del|delete|set|flush|replace|change
  read
iptables ip6tables
  destroy -F|--flush|-X
  read -L|-S|--list*
  change
crontab
  destroy -r
  read -l
  change
mount
  change *
  read
fdisk parted
  read -l, @print
  destroy @rm|mklabel
dd
  read @of=/dev/null
  change @of=/tmp/*
  destroy @of=*
  read
rsync
  read -n
  destroy --del*|--remove-source-files
  change
tar unzip zip
  destroy --remove-files
  read -t|--list|-l, t*f
  change
gzip gunzip
  read -c|-l|-t
  change
sed yq
  values -e -f
  change -i|--in-place|--inplace
  read
awk gawk
  unknown @*system(*|*getline*, -f
  read
pg_restore
  destroy -c|--clean
  change
mysqladmin
  destroy @drop
  read @status|processlist|ping
nginx
  read -t|-T|-v|-V
  change
"""


@cache
def program_rows() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    rows: list[str] = []
    for line in PROGRAM_TABLE.splitlines():
        if line.startswith(" "):
            rows.append(line.strip())
            continue
        if rows:
            rows = []
        table.update(dict.fromkeys(line.split(), rows))
    return table


def patterns_of(program: str, *kinds: str) -> list[tuple[str, str]]:
    """A program's rows of these kinds, as (kind, pattern)."""
    if program.startswith(("mkfs.", "kafka-")):
        program = program.partition(".")[0]
    table = program_rows()
    # Administration tools that are not listed still go by their verbs.
    is_admin_tool = program.endswith(("ctl", "adm", "admin"))
    rows = table.get(program, table["*ctl"] if is_admin_tool else [])
    found = []
    for kind, _, patterns in (row.partition(" ") for row in rows):
        if kind in kinds:
            found += [(kind, pattern) for pattern in patterns.split(", ")]
    return found
