# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # The variables are shared with scripts/bench and measure.sh.
# Each function bench_NAME runs one round of a benchmark. docs/reference/performance.md has the figures.

benchmarks=(mesh16 mesh32 optical firmware million growth sums all_to_all sort collective synth length sweep loosely_timed)

# against_release LABEL FIELD SETTING...: measures FIELD per CPU second, and compares it with the release's.
against_release() {
  local label=$1 field=$2 released_rate=''
  shift 2
  if [[ $released ]]; then
    lightloom=$released simulate "$@"
    released_rate=$(calculate "$(field "$field") / $cpu")
  fi
  simulate "$@"
  figure "$(field fabric), $label per CPU second" "$(field "$field") / $cpu"
  [[ ! $released ]] || figure "$(field fabric), speed-up over the release" "$(field "$field") / $cpu / $released_rate"
}

# mesh SIDE LOAD CYCLES: runs the same traffic on each simulator in turn.
mesh() {
  against_release packet-hops hops fabric.kind=packet "fabric.topology=mesh:$1x$1" workload.kind=traffic \
    "workload.load=$2" "workload.warmup_ns=$(($3 / 2))" "workload.duration_ns=$(($3 / 2))"
  local hop_rate packet_rate
  hop_rate=$(calculate "$(field hops) / $cpu")
  packet_rate=$(calculate "$(field messages.delivered) / $cpu")
  if [[ $booksim ]]; then
    booksim_mesh "$@"
    figure "BookSim's packet-hops per CPU second" "$hops / $cpu"
    figure 'speed-up over BookSim' "$hop_rate / ($hops / $cpu)"
  fi
  if [[ $noxim ]]; then
    noxim_mesh "$@"
    figure 'speed-up over Noxim, in packets per CPU second' "$packet_rate / ($packets / $cpu)"
  fi
}
bench_mesh16() { mesh 16 0.06 20000; }
bench_mesh32() { mesh 32 0.03 20000; }

# saturation_of SETTING...: prints the highest load that the network carries.
saturation_of() {
  "$lightloom" sweep "$@" workload.load=0.005 workload.warmup_ns=1e5 workload.duration_ns=1e5 --vary seed=1 \
    --saturation --out "knee $*" --json |
    jq -e '.rows[0][.columns | index("saturation.load")]'
}

bench_optical() {
  local booksim_rate='' shape load
  if [[ $booksim ]]; then
    booksim_mesh 16 0.06 20000
    booksim_rate=$(calculate "$packets / $cpu")
    figure "BookSim's messages per CPU second on mesh:16x16" "$booksim_rate"
  fi
  while read -r -a shape; do
    shape=("${shape[@]/#/fabric.}" workload.kind=traffic)
    load=$(calculate "$(saturation_of "${shape[@]}") / 2")
    against_release messages messages.delivered "${shape[@]}" "workload.load=$load" workload.messages=2000
    figure "$(field fabric), load" "$load"
    [[ ! $booksim ]] ||
      figure "$(field fabric), speed-up over BookSim" "$(field messages.delivered) / $cpu / $booksim_rate"
  done <<'SHAPES'
kind=pops d=8 g=8
kind=pops d=16 g=16
kind=sparse-torus side=8 dims=3
kind=sparse-torus side=16 dims=3
kind=scopin cluster_size=4 rows=4 cols=4
kind=scopin cluster_size=16 rows=4 cols=4
kind=highway nodes=64
kind=highway nodes=235
SHAPES
}

bench_firmware() {
  # The release reports no instructions, but it charged each one the energy of one cycle.
  local from_energy='.energy.parts.processors.dynamic_j * 1e12 / .scenario.energy.processor_pj_per_cycle'
  against_release instructions "processors.instructions // ($from_energy)" fabric.kind=highway fabric.nodes=8 \
    workload.kind=sort workload.items=200000 workload.format=int32 node.cpu=cortex-m3
}

bench_million() {
  local side samples=()
  for side in 128 1024; do
    simulate fabric.kind=pops "fabric.d=$side" "fabric.g=$side" workload.kind=sum
    samples+=("$(calculate "$cpu / $(field nodes)")")
    figure "$(field fabric), us per node" "${samples[-1]} * 1e6"
    figure "$(field fabric), KiB per node" "$peak_kib / $(field nodes)"
  done
  figure 'ratio' "${samples[1]} / ${samples[0]}"
}

# time_ratio LABEL FIRST SECOND SETTING...: compares two runs that differ in one setting.
time_ratio() {
  simulate "$2" "${@:4}"
  local first=$cpu
  simulate "$3" "${@:4}"
  figure "$1, CPU seconds" "$cpu"
  figure "$1, ratio" "$cpu / $first"
}

bench_growth() {
  time_ratio 'sum on POPS(65530,1)' fabric.d=6553 fabric.d=65530 fabric.kind=pops fabric.g=1 faults.ber=0
  time_ratio 'traffic on POPS(10000,4)' fabric.d=1000 fabric.d=10000 fabric.kind=pops fabric.g=4 \
    workload.kind=traffic workload.messages=5
  time_ratio 'waveform of 640 nodes' seed=1 --vcd=waveform.vcd fabric.kind=cluster fabric.nodes=640 \
    workload.kind=all-to-all
  time_ratio 'messages of 1 MiB' workload.message_bytes=104858 workload.message_bytes=1048576 fabric.kind=packet \
    fabric.topology=mesh:4x4 workload.kind=traffic
}

bench_sums() {
  local side samples=()
  for side in 32 256; do
    simulate fabric.kind=pops "fabric.d=$side" "fabric.g=$side" workload.problems=64 workload.algorithm=pipelined
    samples+=("$(calculate "$cpu / $(field messages.delivered)")")
    figure "$(field fabric), us per message" "${samples[-1]} * 1e6"
  done
  figure 'ratio' "${samples[1]} / ${samples[0]}"
  figure "$(field fabric), KiB per node" "$peak_kib / $(field nodes)"
}

bench_all_to_all() {
  local side samples=()
  for side in 16 32; do
    simulate fabric.kind=sparse-torus "fabric.side=$side" fabric.dims=3 workload.kind=all-to-all
    samples+=("$(calculate "$cpu / $(field hops)")")
    figure "$(field fabric), ns per hop" "${samples[-1]} * 1e9"
  done
  figure 'ratio' "${samples[1]} / ${samples[0]}"
}

bench_sort() {
  local keys=10000000 plain
  plain=$("$yardstick" sort $keys)
  simulate fabric.kind=highway fabric.nodes=235 workload.kind=sort workload.items=$keys workload.format=int32
  figure 'CPU seconds' "$cpu"
  figure 'CPU seconds of std::sort' "$plain"
  figure 'ratio' "$cpu / $plain"
  figure 'MB' "$peak_kib * 1024 / 1e6"
}

bench_collective() {
  local shape bytes samples
  while read -r -a shape; do
    samples=()
    for bytes in $((16 << 20)) $((1 << 30)); do
      simulate "$root/platforms/examples/pod/${shape[0]}.toml" "${shape[@]:1}" workload.bytes=$bytes
      samples+=("$cpu")
    done
    figure "$(field fabric), CPU seconds for 16 MiB" "${samples[0]}"
    figure "$(field fabric), CPU seconds for 1 GiB" "$cpu"
    figure "$(field fabric), ratio" "$cpu / ${samples[0]}"
    figure "$(field fabric), MB for 1 GiB" "$peak_kib * 1024 / 1e6"
  done <<'SHAPES'
leaf_spine fabric.topology=leaf-spine:16x16x16
switched_torus fabric.topology=torus:8x8x4 yield.samples=1
pops fabric.d=16 fabric.g=16 optics.laser_dbm=auto yield.samples=1
sparse_torus fabric.side=4 fabric.dims=5 optics.laser_dbm=auto yield.samples=1
scopin fabric.rows=8 fabric.cols=8 optics.laser_dbm=auto yield.samples=1
highway fabric.nodes=256 fabric.transceivers=256 optics.laser_dbm=auto yield.samples=1
SHAPES
}

bench_synth() {
  local nodes samples=()
  for nodes in 10000 100000; do
    "$yardstick" regular-graph $nodes 1 >one.edges
    "$yardstick" regular-graph $nodes 2 >other.edges
    measure "$lightloom" synth one.edges other.edges --radix 16 --json
    samples+=("$cpu")
    figure "$nodes nodes, CPU seconds" "$cpu"
  done
  figure 'ratio' "${samples[1]} / ${samples[0]}"
}

bench_length() {
  local file short_cpu short_kib
  for file in "$root"/platforms/examples/compare/*.toml; do
    simulate "$file" workload.duration_ns=8e5
    short_cpu=$cpu short_kib=$peak_kib
    simulate "$file" workload.duration_ns=8e6
    figure "$(field fabric), ratio of time" "$cpu / $short_cpu"
    figure "$(field fabric), ratio of memory" "$peak_kib / $short_kib"
  done
}

bench_sweep() {
  local jobs samples=()
  for jobs in 1 2; do
    rm -rf points
    measure "$lightloom" sweep "$root/platforms/examples/packet_mesh.toml" --vary seed=1..40 --out points --jobs $jobs
    samples+=("$wall")
    figure "--jobs $jobs, seconds" "$wall"
  done
  figure 'speed-up' "${samples[0]} / ${samples[1]}"
}

bench_loosely_timed() {
  local shape exact_host exact_delay
  while read -r -a shape; do
    measure "$bus_accesses" exact 200000 1 100 "${shape[@]/#/fabric.}"
    exact_host=$(field host_ns) exact_delay=$(field delay_ns)
    measure "$bus_accesses" loose 2000000 1 100 "${shape[@]/#/fabric.}"
    figure "${shape[*]}, ns per exact access" "$exact_host"
    figure "${shape[*]}, ns per loosely timed access" "$(field host_ns)"
    figure "${shape[*]}, speed-up" "$exact_host / $(field host_ns)"
    figure "${shape[*]}, error of the mean delay in %" "100 * ($(field delay_ns) / $exact_delay - 1)"
  done <<'SHAPES'
kind=pops d=4 g=4
kind=sparse-torus side=4 dims=3
kind=scopin cluster_size=4 rows=2 cols=2
kind=highway nodes=16
kind=packet topology=mesh:4x4
SHAPES
}

# Prints the simulated times in docs/reference/sort.md. They are the same in every round.
bench_sort_table() {
  local nodes format streaming part
  for nodes in 64 235; do
    for format in int16 int32; do
      for streaming in none up both; do
        simulate fabric.kind=highway fabric.nodes=$nodes workload.kind=sort workload.items=10000000 \
          workload.format=$format workload.streaming=$streaming
        for part in time_ns bsp.compute_ns bsp.communicate_ns bsp.model.communicate_ns; do
          figure "$nodes nodes, $format, $streaming, $part" "$(field $part)"
        done
      done
    done
  done
}
