# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # scripts/bench sets the program paths, and the benchmarks read the measurements.
# Functions that time Lightloom and the other simulators. Each function works in the current folder.

calculate() { jq -n "$1"; }

# figure LABEL EXPRESSION
figure() { printf '%s\t%s\n' "$1" "$(calculate "$2")"; }

# Reads the figures of several rounds, and prints each label's median and range.
medians() {
  jq -Rrn '
    def short: pow(10; 2 - (fabs + 1e-9 | log10 | floor)) as $scale
      | if $scale > 1 then (. * $scale | round) / $scale else round end;
    reduce (inputs | split("\t")) as [$name, $value] ({}; .[$name] += [$value | tonumber])
    | to_entries[] | (.value | sort) as $all | ($all | length) as $count
    | (($all[($count - 1) / 2 | floor] + $all[$count / 2 | floor]) / 2) as $median
    | "  \(.key): \($median | short)" + if $all[0] < $all[-1] then " (\($all[0] | short) to \($all[-1] | short))" else "" end'
}

# measure COMMAND...: sets `cpu` and `wall` in seconds and `peak_kib`, and saves the output in the file `printed`.
measure() {
  local TIMEFORMAT='%3U %3S %3R' user system status=0
  { time command time --quiet --format %M --output peak "$@" >printed 2>&1; } 2>timing || status=$?
  if ((status != ${success:-0})); then
    echo "$* exits with status $status:" >&2
    tail printed >&2
    return 1
  fi
  read -r user system wall < <(tr , . <timing)
  cpu=$(calculate "$user + $system")
  peak_kib=$(<peak)
}

# simulate SETTING...: measures a run of Lightloom, whose result `field` then reads.
simulate() { measure "$lightloom" run "$@" --json; }
field() { jq -er ".$1" printed; }

# printed_after PATTERN: prints the last number that follows PATTERN in the saved output.
printed_after() { grep -oP "$1\s*\K[0-9.e+-]+" printed | tail -n 1; }

# booksim_mesh SIDE LOAD CYCLES: measures BookSim, and sets `packets` and `hops`.
booksim_mesh() {
  echo 'topology = mesh;' >booksim.cfg
  # BookSim exits with 255 after a successful run.
  success=255 measure "$booksim" booksim.cfg k="$1" n=2 routing_function=dor num_vcs=4 vc_buf_size=8 \
    routing_delay=0 credit_delay=1 packet_size=4 injection_rate_uses_flits=1 injection_rate="$2" traffic=uniform \
    sim_type=latency warmup_periods=1 sample_period=$(($3 / 2)) max_samples=2 seed=1
  packets=$(calculate "$(printed_after 'Time taken is') * $(printed_after 'Accepted packet rate average =') * $1 * $1")
  hops=$(calculate "$packets * $(printed_after 'Hops average =')")
}

# noxim_mesh SIDE LOAD CYCLES: measures Noxim, and sets `packets`. It needs two YAML files from Noxim's tree.
noxim_mesh() {
  measure "$noxim" -config "${noxim%/*}/../config_examples/default_config.yaml" -power "${noxim%/*}/power.yaml" \
    -dimx "$1" -dimy "$1" -routing XY -vc 4 -buffer 8 -flit 64 -size 4 4 -pir "$(calculate "$2 / 4")" poisson \
    -traffic random -warmup 0 -sim "$3" -seed 1
  packets=$(printed_after 'Total received packets:')
}
