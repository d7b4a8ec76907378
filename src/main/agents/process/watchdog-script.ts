/**
 * Reads rows of "pid parent group state start", and prints the agent's family as "pid:start" words.
 * The start time tells a relative from a stranger that was given its pid later.
 */
const FIND_FAMILY = String.raw`
  $4 !~ /^[ZX]/ { parent[$1] = $2; group[$1] = $3; name[$1] = $1 ":" $5 $6 $7 $8 $9 }
  END {
    split(known, words); for (i in words) wasKnown[words[i]] = 1
    for (pid in name) if (name[pid] in wasKnown || pid in wasKnown) family[pid] = 1
    # A group outlives its leader, and its number is not given out again while it does.
    for (pid in name) if (("group:" group[pid]) in wasKnown && !(group[pid] in name)) family[pid] = 1
    do {
      grew = 0
      for (pid in name) if (!(pid in family) && (parent[pid] in family || group[pid] in family)) {
        family[pid] = 1; grew = 1
      }
    } while (grew)
    for (pid in family) {
      printf "%s ", name[pid]
      if (group[pid] in family || ("group:" group[pid]) in wasKnown) printf "group:%s ", group[pid]
    }
  }`

/**
 * Arguments: "proc" or "ps", the family's mark, and a folder to remove. Input: the agent's pid, then
 * a line for each look at its family. When input ends, so does the family; survivors are printed.
 */
export const WATCHDOG_SCRIPT = String.raw`
  trap '' HUP INT TERM PIPE
  source=$1 mark=$2 folder=$3

  processes() {
    if [ "$source" = ps ]; then
      ps -A -o pid= -o ppid= -o pgid= -o stat= -o lstart=
    else
      cat /proc/[0-9]*/stat 2>/dev/null |
        awk '{ pid = $1; sub(/.*\) /, ""); print pid, $2, $3, $1, $20 }'
    fi
  }
  marked() {
    [ "$source" = ps ] ||
      grep -ls "^Max resident set  *$mark " /proc/[0-9]*/limits | cut -d/ -f3 | tr '\n' ' '
  }
  look() {
    family=$(processes | awk -v known="$family $(marked)" '${FIND_FAMILY}')
    pids=
    for word in $family; do
      case $word in group:*) ;; *) pids="$pids ${'$'}{word%%:*}" ;; esac
    done
    [ -n "$pids" ]
  }

  read -r agent && family="$agent group:$agent" && look
  while read -r _; do look; done
  rm -rf -- "$folder"

  # A second look catches a child that replaced its parent during the first.
  look || look || exit 0
  kill -TERM $pids 2>/dev/null
  kill -CONT $pids 2>/dev/null
  round=0
  while look || look; do
    round=$((round + 1))
    [ $round -gt 20 ] && kill -KILL $pids 2>/dev/null
    [ $round -gt 80 ] && echo $pids && exit 1
    sleep 0.05
  done
  exit 0`
