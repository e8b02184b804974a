// Field names, units and number formatting.

const fieldNames = new Map(Object.entries({
  'time_ns': 'Time',
  'slots': 'Slots',
  'nodes': 'Nodes',
  'line_rate_gbps': 'Line rate',
  'latency_ns': 'Latency',
  'latency_ns.mean': 'Mean latency',
  'latency_ns.p50': 'Median latency',
  'latency_ns.p99': 'p99 latency',
  'latency_ns.max': 'Maximum latency',
  'load.offered': 'Offered load',
  'load.accepted': 'Accepted load',
  'load.accepted_gbps': 'Accepted load per node',
  'saturation.load': 'Saturation load',
  'saturation.load_gbps': 'Saturation load per node',
  'collective.algbw_gbps': 'Algorithm bandwidth',
  'collective.busbw_gbps': 'Bus bandwidth',
  'trace.compute_ns': 'Compute per rank',
  'trace.exposed_communication_ns': 'Exposed communication',
  'utilisation.peak': 'Busiest resource',
  'energy.total_j': 'Energy',
  'energy.pj_per_bit': 'Energy per bit',
  'energy.mean_w': 'Mean power',
  'energy.laser_w': 'Peak laser power',
  'budget.laser_dbm': 'Power per laser',
  'budget.loss_db': 'Path loss',
  'budget.received_dbm': 'Received power',
  'budget.margin_db': 'Margin',
  'budget.closes': 'Budget closes',
  'coarsening': 'Coarsening',
  'status': 'Status',
  'reason': 'Reason',
  'budget.ber': 'Bit-error rate',
  'budget.post_fec_ber': 'Bit-error rate after FEC',
  'yield.path': 'Yield of a path',
  'yield.system': 'Yield of the system',
  'least_laser_dbm': 'Minimum laser power',
}));

// A quantity's name ends in its unit, as in time_ns or latency_ns.mean. The first match applies.
const unitsByName = [
  [/pj_per_bit$/, 'pJ/bit'], [/_db_per_km$/, 'dB/km'], [/_db_per_hz$/, 'dB/Hz'], [/pj_per_cycle$/, 'pJ/cycle'],
  [/_db_per_k$/, 'dB/K'], [/_ghz_per_k$/, 'GHz/K'], [/_k_per_mw$/, 'K/mW'], [/_a_per_w$/, 'A/W'], [/_c$/, '°C'],
  [/_ns(\.|$)|\.ns_per_/, 'ns'], [/_dbm$/, 'dBm'], [/_db$|^optics\.losses\./, 'dB'], [/_gbps$/, 'Gb/s'],
  [/_j$|^energy\.breakdown\./, 'J'], [/_pj$/, 'pJ'], [/_w$/, 'W'], [/_mw$/, 'mW'], [/_mhz$/, 'MHz'], [/_ghz$/, 'GHz'],
  [/_nm$/, 'nm'], [/_m$/, 'm'], [/_k$/, 'K'], [/_ohm$/, 'Ω'], [/bytes$/, 'bytes'], [/_flits$/, 'flits'],
  [/(^|\.|saturated_)load(\.|$)/, 'share of line rate'], [/^utilisation\.peak$/, 'share of time'],
  [/^yield\.(path|system)$/, 'share'],
];

const multiples = {
  ns: [['ns', 1], ['µs', 1e3], ['ms', 1e6], ['s', 1e9]],
  J: [['pJ', 1e-12], ['nJ', 1e-9], ['µJ', 1e-6], ['mJ', 1e-3], ['J', 1]],
  W: [['µW', 1e-6], ['mW', 1e-3], ['W', 1], ['kW', 1e3]],
};

const isNumber = Number.isFinite;
const sum = numbers => numbers.reduce((total, each) => total + each, 0);
const maxOf = numbers => numbers.reduce((max, each) => Math.max(max, each), -Infinity);
const minOf = numbers => numbers.reduce((min, each) => Math.min(min, each), Infinity);
const distinct = items => [...new Set(items)];
const valueAt = (record, field) => field.split('.').reduce((inner, name) => inner?.[name], record);

// Any other run stopped at a fault, so its time and energy cover only part of the workload.
const ranToCompletion = status => ['ok', 'saturated', 'degraded', 'expectation-failed', 'does-not-close'].includes(status);

const nameOf = field => fieldNames.get(field) ?? field;
const unitOf = field => unitsByName.find(([pattern]) => pattern.test(field))?.[1] ?? '';
const titled = (name, unit) => unit ? `${name} (${unit})` : name;
const titleOf = field => titled(nameOf(field), unitOf(field));
const capitalised = text => text[0].toUpperCase() + text.slice(1);
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

// The multiple of `unit` that suits numbers up to `max`.
function multipleFor(unit, max) {
  const choices = multiples[unit] ?? [];
  const [name, size] = choices.filter(([, each]) => each <= Math.abs(max)).pop() ?? [unit, 1];
  return {name, size};
}

const numberFormats = [];

// Formats a large number as an integer, and any other to `digits` significant digits.
function figure(number, digits = 3) {
  if (!isNumber(number)) return '–';
  const size = Math.abs(number);
  numberFormats[digits] ??= new Intl.NumberFormat('en', {maximumSignificantDigits: digits});
  const text = size !== 0 && (size < 1e-4 || size >= 1e12) ? Number(number.toPrecision(digits)).toExponential()
             : size >= 10 ** digits ? Math.round(number).toLocaleString('en') : numberFormats[digits].format(number + 0);
  return text.replace(/^-/, '−');
}

function quantity(number, unit) {
  if (!isNumber(number)) return '–';
  if (unit.startsWith('dB')) return `${number.toFixed(2).replace('-0.00', '0.00').replace('-', '−')}\u00a0${unit}`;
  if (unit.startsWith('share')) return `${figure(100 * number)}%`;
  const {name, size} = multipleFor(unit, number);
  return `${figure(number / size)} ${name}`.trim();
}

// Formats a cell of a sweep, or a field of a run.
function plain(value, digits = 6) {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' ? value : figure(value, digits);
}

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
