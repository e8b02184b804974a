// The page of one run.

const latencyParts = ['queueing', 'arbitration', 'serialisation', 'flight'];
const throughputOf = run => run.time_ns > 0 ? 8 * run.messages.delivered_bytes / run.time_ns : null;

function runTiles(run) {
  const field = (name, detail) => isNumber(valueAt(run, name)) && tile(nameOf(name), quantity(valueAt(run, name), unitOf(name)), detail);
  return element('div.tiles',
    field('time_ns', isNumber(run.slots) ? `${counted(run.slots, 'slot')} of ${quantity(run.slot_ns.total, 'ns')}` : 'simulated'),
    field('collective.busbw_gbps', `algorithm bandwidth ${quantity(run.collective?.algbw_gbps, 'Gb/s')}`),
    field('trace.exposed_communication_ns', `per rank, with ${quantity(run.trace?.compute_ns, 'ns')} of compute`),
    field('latency_ns.mean', `p99 ${quantity(run.latency_ns.p99, 'ns')}`),
    run.load ? field('load.accepted', `${quantity(run.load.offered, 'share')} of line rate offered`)
             : tile('Throughput', quantity(throughputOf(run), 'Gb/s'), counted(run.messages.delivered, 'message')),
    field('energy.pj_per_bit', `${quantity(run.energy?.total_j, 'J')} in total`),
    field('energy.mean_w', run.budget && `peak laser power ${quantity(run.energy.laser_w, 'W')}`),
    field('budget.margin_db', run.budget && (run.budget.overloads ? `overloaded by ${quantity(run.budget.overload_db, 'dB')}` : `BER ${berText(run.budget.post_fec_ber)}`)));
}

const bottleneckText = ({kind, name, reason, key}) =>
  `${name || kind} (${reason})${!key ? '' : key === name ? '; raise this key' : `; change ${key}`}`;

function factsCard(run) {
  const {messages, schedule, utilisation} = run;
  const hardware = Object.entries(run.hardware ?? {}).filter(([part, count]) => count > 0 && !run.seen.remarks.some(({topic}) => topic === part));
  return card({title: 'Summary', width: 'narrow'}, definitions(present([
    run.bottleneck && {term: 'bottleneck', text: bottleneckText(run.bottleneck)},
    hardware.map(([part, count]) => ({term: part, text: figure(count)})),
    {term: 'messages', text: ['created', 'delivered', 'dropped', 'pending'].map(kind => `${figure(messages[kind])} ${kind}`).join(', ')},
    messages.retransmitted > 0 && {term: 'retransmitted', text: counted(messages.retransmitted, 'packet')},
    isNumber(schedule?.formula_slots) && {term: 'closed form', text: `${schedule.formula} = ${counted(schedule.formula_slots, 'slot')}`},
    isNumber(schedule?.lower_bound) && {term: 'lower bound', text: counted(schedule.lower_bound, 'slot')},
    utilisation.busiest && {term: 'busiest', text: `${utilisation.busiest}, ${quantity(utilisation.peak, 'share')} of the time`},
    run.seen.remarks.map(({topic, text}) => ({term: topic, text})),
  ]).map(({term, text}) => [term, text])));
}

function latencyCard(quantiles) {
  if (quantiles.length === 0) return null;
  const {scale, place} = fieldAxis('latency_ns', quantiles);
  const points = quantiles.map((ns, index) => {
    const share = 100 * index / (quantiles.length - 1);
    return {x: place(ns), y: share, tip: () => `${figure(share)}% within ${quantity(ns, 'ns')}`};
  });
  return scatterCard({title: 'Latency of the messages', width: 'narrow', height: 220}, {
    datasets: [series(null, blue, points, {showLine: true, pointRadius: 0, pointHitRadius: 6})],
    x: scale, y: axis('Messages arrived (%)', {min: 0, max: 100, ticks: {stepSize: 25}}),
  });
}

function timingCards(run) {
  const parts = (title, record, names, suffix = '') => isNumber(record?.[names[0] + suffix]) &&
    amountsCard({title, width: 'narrow'}, {name: 'Time', unit: 'ns', amounts: names.map(name => [name, record[name + suffix]])});
  return [
    latencyCard(run.seen.latency_ns),
    parts('Parts of the mean latency', run.latency_ns, latencyParts),
    parts('Parts of a slot', run.slot_ns, present(['work', 'guard', 'serialisation', !run.slot_ns?.pipelined && ['flight', run.slot_ns?.decoding > 0 && 'decoding']])),
    run.processors && amountsCard({title: `Time of the busiest processor, node ${run.processors.busiest}`, width: 'narrow'}, {
      name: 'Time', unit: 'ns',
      amounts: [['computing', run.processors.computing_ns], ['network wait', run.processors.network_wait_ns], ['peer wait', run.processors.peer_wait_ns]],
    }),
    parts('Parts of the critical path', run.bsp, ['compute', 'communicate', 'barrier'], '_ns'),
  ];
}

function energyCard(energy) {
  if (!(energy?.total_j > 0)) return null;
  const parts = Object.entries(energy.parts).map(([name, part]) => ({name, ...part, total: part.static_j + part.dynamic_j}))
    .sort((one, other) => other.total - one.total);
  const {name, size} = multipleFor('J', parts[0].total);
  const caption = `${quantity(energy.total_j, 'J')} in total, ${quantity(energy.static_j / energy.total_j, 'share')} of it static.`;
  return barCard({title: 'Energy by part', caption}, {
    names: parts.map(part => part.name),
    parts: ['static', 'dynamic'].map((label, index) => ({label, colour: [blue, amber][index], values: parts.map(part => part[`${label}_j`] / size)})),
    axisTitle: `Energy (${name})`, describe: amount => quantity(amount * size, 'J'),
    totals: parts.map(part => `${quantity(part.total, 'J')} · ${quantity(part.total / energy.total_j, 'share')}`),
  });
}

function scalarsOf(record, prefix = '') {
  return Object.entries(record).flatMap(([name, value]) => {
    if (value === null || Array.isArray(value)) return [];
    return typeof value === 'object' ? scalarsOf(value, `${prefix}${name}.`) : [[prefix + name, plain(value)]];
  });
}

const scenarioSection = (file, results) =>
  section('Scenario', card({title: 'Every key, as resolved', width: 'wide', action: scenarioButton(file)}, scenarioText(file),
                           element('details', element('summary', 'Every result'), definitions(scalarsOf(results)))));

function showRun({design, seen, scenario_file: file, scenario, page, ...results}) {
  const run = {...results, seen, scenario, maps: design.maps};
  showPage({
    kind: 'run', title: `${scenario.workload.kind} on ${run.fabric}`,
    lead: `${counted(run.nodes, 'node')} at ${quantity(run.line_rate_gbps, 'Gb/s')} · ${run.algorithm} · seed ${scenario.seed}`,
    badges: [
      badge(toneOf(run.status), run.status), run.verified && badge('good', 'data verified'),
      run.budget && (run.budget.closes ? badge('good', 'budget closes') : badge('bad', 'budget does not close')),
    ],
  },
  run.failures.map(failure => notice('bad', failure)),
  run.warnings.map(warning => notice('warn', warning)),
  runTiles(run),
  section('Design', drawingCard('Topology', design.drawing), factsCard(run)),
  section('Over time', overTimeCards(run)),
  section('Tasks', taskCards(run)),
  section('Traffic', scheduleCards(run), matrixCard(run)),
  section('Utilisation', usageCards(run)),
  section('Timing', timingCards(run)),
  section('Optical budget', budgetCards(design.paths)),
  section('Yield', yieldCards(run.yield)),
  section('Energy', energyCard(run.energy)),
  scenarioSection(file, results));
}
