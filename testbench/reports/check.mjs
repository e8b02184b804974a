// Makes reports in the current folder with the program given, and checks them in Chromium. See scripts/test-reports.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';

import {Browser} from './browser.mjs';
import {chartData, exportCharts, inspect, interact} from './inspect.mjs';

const program = process.argv[2];
const examples = fileURLToPath(new URL('../../platforms/examples/', import.meta.url));
const browser = new Browser('profile');
const words = text => text.split(' ');
const cellsOf = csv => csv.trim().split('\n').map(row => row.split(','));
const near = (one, other) => assert.ok(Math.abs(one - other) <= 1e-5 * Math.abs(other), `${one} is not ${other}`);

async function inspectPage(file, more) {
  const tab = await browser.open(file);
  const {faults, drawn, text} = await tab.call(inspect);
  const exported = await tab.call(exportCharts);
  faults.push(...exported.faults);
  if (faults.length + tab.problems.length === 0) await more?.(title => tab.call(chartData, title), exported.tables);
  await tab.call(interact);
  const later = await tab.call(inspect);
  await tab.close();
  return {faults: [...new Set([...tab.problems, ...faults, ...later.faults])], drawn, text};
}

// `charts` must be drawn and `says` must be on the page. `more` gets the program's JSON, a way to read a chart, and
// each chart's exported CSV.
async function check(name, args, {exits = 0, charts = [], says = [], more}) {
  const out = args[0] === 'sweep' ? ['--out', name] : [];
  const ran = spawnSync(program, [...args, ...out, '--json', '--report', `${name}.html`], {encoding: 'utf8', maxBuffer: Infinity});
  assert.equal(ran.status, exits, `${name}: ${ran.stderr}`);
  const {faults, drawn, text} = await inspectPage(`${name}.html`, more && ((...views) => more(JSON.parse(ran.stdout), ...views)));
  faults.push(...charts.filter(title => !drawn.some(each => each.startsWith(title))).map(title => `no chart: ${title}`));
  faults.push(...says.filter(part => !text.includes(part)).map(part => `no text: ${part}`));
  console.log(`${faults.length > 0 ? 'FAILED' : 'ok'} ${name}: ${drawn.length} charts`);
  for (const fault of faults) console.log(`    ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

const example = (file, settings) => ['run', `${examples}${file}.toml`, ...(settings ? words(settings) : [])];
const anyRun = ['Topology', 'Traffic matrix', 'Utilisation', 'Latency of the messages', 'Energy by part'];
const optical = ['Budget of', 'Bit-error rate against received power'];

await check('pops', example('pops_sum'), {
  charts: [...anyRun, ...optical, 'Schedule, slot by slot', 'Utilisation: coupler', 'Parts of a slot', 'Time of the busiest processor'],
  says: ['budget closes', 'problems = 2', 'change node.clock_mhz'],
  async more({budget, energy}, chart) {
    const {labels, datasets} = await chart('Budget of the coupler path');
    const bar = name => datasets.map(set => set.data[labels.indexOf(name)]).find(Boolean);
    near(bar('star')[0] - bar('star')[1], 10 * Math.log10(16));
    near(bar('reserve')[1], budget.received_dbm);
    near(bar('margin')[1] - bar('margin')[0], budget.margin_db);
    const microjoules = (await chart('Energy by part')).datasets.flatMap(set => set.data);
    near(microjoules.reduce((total, each) => total + each), energy.total_j * 1e6);
  },
});
await check('sparse-torus', example('torus_traffic', 'fabric.side=8 workload.duration_ns=50000'),
            {charts: [...anyRun, ...optical, 'Schedule of the whole run', 'Start of the schedule', 'Utilisation: link']});
await check('scopin', example('scopin_testbench', 'optics.laser_dbm=2 workload.messages=10'), {
  exits: 1, charts: [...anyRun, ...optical, 'Budget of the local path', 'Budget of the remote path', 'Packets over time'],
  says: ['budget does not close', 'expect.min_margin_db'],
});
await check('highway', example('highway_sort', 'fabric.nodes=8 workload.items=9999'), {charts: [...anyRun, ...optical, 'Parts of the critical path']});
await check('packet', example('packet_two_phases', 'workload.messages=20'), {charts: [...anyRun, 'Packets over time', 'Utilisation: link']});
await check('cluster', example('cluster_sort', 'fabric.nodes=8 workload.items=9999'), {charts: anyRun});
await check('periodic', example('periodic', 'workload.periods=3'), {charts: [...anyRun, 'Tasks on node 0', 'Response times']});
await check('large', words('run fabric.kind=pops fabric.d=64 fabric.g=72 workload.kind=sum'), {charts: [...anyRun, ...optical], says: ['and 32 nodes']});
await check('failures', example('packet_failures'), {
  charts: [...anyRun, 'Throughput of all nodes', 'Mean latency, by time'], says: ['link 0-4 of leaf-spine:4x4x4'],
});
await check('large-mesh', words('run fabric.kind=packet fabric.topology=mesh:20x16 workload.kind=traffic workload.messages=1'), {charts: anyRun});
await check('silent', words('run fabric.kind=pops fabric.d=1 fabric.g=1 workload.kind=sum'), {charts: ['Topology', ...optical]});
await check('faulty', example('pops_sum', 'optics.laser_dbm=-30'), {exits: 1, charts: optical, says: ['corruption', 'the budget does not close: the coupler path']});

const temperature = 'Margin against temperature';
await check('budget', ['budget', `${examples}link_dr4.toml`, '--samples', '5000'], {
  charts: [...optical, temperature, 'Margin of the link path', 'Margin of the system', 'Tolerances', 'Topology'], says: ['95% confidence', 'before FEC'],
  async more({budget, by_temperature: curve, yield: estimates}, chart) {
    const [, raw, corrected] = (await chart('Bit-error rate against received power')).datasets;
    const crossing = ({data}, ber) => data.find(({y}) => y < Math.log10(ber)).x;
    for (const dbm of [crossing(raw, budget.fec_threshold_ber), crossing(corrected, 1e-15)]) assert.ok(Math.abs(dbm - budget.sensitivity_dbm) < 0.1);
    assert.deepEqual((await chart(temperature)).datasets[0].data.map(({y}) => y), curve.map(point => point.margin_db));
    assert.deepEqual((await chart('Margin of the link path')).datasets[0].data.map(({y}) => y), estimates.margin_db.histogram);
  },
});
await check('budget-rings', words('budget fabric.kind=pops fabric.d=4 fabric.g=2 optics.preset=dwdm-ring optics.laser_dbm=0 --samples 2000'),
            {exits: 1, charts: [...optical, temperature, 'Margin of the coupler path'], says: ['heaters', 'to fix']});
await check('budget-plain', words('budget fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2 --samples 10'),
            {charts: [...optical, temperature], says: ['optics.ambient_c is not set']});
await check('budget-floor', words('budget fabric.kind=link optics.rin_db_per_hz=-90 --samples 10'), {exits: 1, charts: optical, says: ['closes its eye']});
await check('link', example('link_dr4'), {charts: [...anyRun, ...optical, 'Margin of the link path']});

const five = readdirSync(`${examples}compare`).map(file => `${examples}compare/${file}`);
await check('comparison', ['compare', ...five, 'workload.duration_ns=10000', 'fabric.clock_mhz=2000'], {
  charts: ['Speed against energy', 'Parts of the mean latency', 'Energy by part', ...optical, 'pops: POPS(8,8)'],
  says: ['line rates differ', 'highway: the window of 10000 ns is too short', 'Bottleneck'],
  async more(_, chart) {
    // The electrical torus is the fastest and the sparse torus uses the least energy; the highway is neither.
    const front = (await chart('Speed against energy')).datasets[0].data.map(point => point.name);
    assert.deepEqual([front[0], front.at(-1), front.includes('highway')], ['packet', 'sparse_torus', false]);
  },
});

const pod = readdirSync(`${examples}pod`).map(file => `${examples}pod/${file}`);
await check('pod', ['compare', ...pod, 'workload.bytes=65536', 'yield.samples=20'], {
  charts: ['Speed against energy', 'Bus bandwidth', 'Time to finish', 'Energy by part'], says: ['Placement', 'Yield of the system'],
  async more({runs}, _, tables) {
    const rows = cellsOf(tables['Bus bandwidth']).slice(1);
    assert.deepEqual(rows.map(([name]) => name), runs.map(run => run.name));
    rows.forEach((row, at) => near(Number(row.at(-1)), runs[at].collective.busbw_gbps));
  },
});

const patterns = ['uniform', 'transpose', 'tornado'];
const titles = patterns.map(pattern => `Latency against load, workload.pattern = ${pattern}`);
await check('fabrics', ['sweep', '--vary', `scenario=${five}`, '--vary', `workload.pattern=${patterns}`,
                        ...words('--vary workload.load_gbps=1,2,3 workload.warmup_ns=2000 workload.duration_ns=20000 --seeds 2')], {
  charts: titles, says: ['95% confidence'],
  async more(_, chart, tables) {
    const styles = await Promise.all(titles.map(async title => (await chart(title)).datasets.map(({label, colour, marker}) => [label, colour, marker])));
    for (const panel of styles) assert.deepEqual(panel, styles[0]);
    for (const part of [0, 1, 2]) assert.equal(new Set(styles[0].map(style => style[part])).size, 5);
    const [heading, ...rows] = cellsOf(tables[titles[0]]);
    assert.deepEqual([heading[0], rows.length], ['scenario', 15]);
    assert.ok(heading.some(name => name.includes('95% confidence')));
  },
});
await check('many-series', words('sweep fabric.kind=link --budget --vary optics.laser_dbm=-20..0:1 --vary fabric.fibre_m=1..20'), {
  async more(_, chart, tables) {
    const {datasets} = await chart(Object.keys(tables).find(title => title.startsWith('Margin against')));
    assert.equal(new Set(datasets.map(set => set.colour + set.marker)).size, 20);
  },
});

const traffic = 'sweep fabric.kind=packet workload.kind=traffic workload.warmup_ns=500 workload.duration_ns=1000';
await check('load', words(`${traffic} --vary fabric.topology=mesh:4x4,torus:4x4 --vary workload.load=0.2,0.6,1 --seeds 2`), {
  charts: ['Latency against load', 'Throughput against load', 'Energy by part'], says: ['saturated', '±', 'its latency grows with the length of the run'],
  async more({columns, rows}, chart) {
    const {datasets} = await chart('Throughput against load');
    assert.deepEqual(datasets.map(set => set.label), ['mesh:4x4', 'torus:4x4']);
    datasets.flatMap(set => set.data).forEach(({x, y, spread}, row) => {
      const cells = ['workload.load', 'load.accepted', 'load.accepted.ci95'].map(name => rows[row][columns.indexOf(name)]);
      [x, y, spread].forEach((value, at) => near(value, cells[at]));
    });
  },
});
await check('saturation', words(`${traffic} --vary fabric.topology=mesh:3x3,mesh:6x1 --saturation`), {charts: ['Saturation load against']});
await check('pareto', words('sweep fabric.kind=pops workload.kind=sum workload.problems=4 --vary fabric.d=4,8,16,0 --with fabric.g=16,8,4,1 ' +
                            '--vary optics.laser_dbm=-14..-5:3 --pareto time_ns,energy.laser_w'), {
  exits: 1, charts: ['Pareto plot', 'Time against', 'Bit-error rate against received power'], says: ['invalid', 'corruption'],
  async more({columns, rows}, chart) {
    const marked = rows.filter(row => row[columns.indexOf('pareto')]).map(([d, g, dbm]) => `d=${d} g=${g} laser_dbm=−${-dbm}`);
    assert.deepEqual((await chart('Pareto plot')).datasets[0].data.map(point => point.name).sort(), marked.sort());
  },
});
await check('budgets', words('sweep fabric.kind=pops --budget --vary fabric.d=2..13 --vary optics.laser_dbm=-9..2 fabric.g=4 ' +
                             '--pareto energy.laser_w,max:budget.margin_db'),
            {charts: ['Pareto plot', 'Margin against']});
await check('seeds', words(`${traffic} fabric.topology=mesh:2x2 --seeds 2`), {says: ['mean of 2 seeds']});

// Each name would run, or vanish from the text, if it were taken for markup.
const names = ['<script>injected=1', '<!--<marquee>', `a"b'c&amp;`, '$(touch x)', '=1+1'];
const closing = '</script><script>injected=1</script>';
const quoted = JSON.stringify;
const ring = [...names, closing, names[0]];
writeFileSync('names.dot', `graph { ${ring.map(name => quoted(name)).join(' -- ')} }`);
await check('named-routers', words('run fabric.kind=packet fabric.topology=names.dot workload.kind=all-to-all'), {charts: anyRun});
const losses = [...names, closing].map(name => `${quoted(name)} = 0.5`).join('\n');
const scenario = (d, more = '') => `fabric = {kind = "pops", d = ${d}, g = 2}\nworkload.kind = "sum"\n${more}`;
writeFileSync('losses.toml', scenario(2, `[optics.losses]\n${losses}`));
await check('named-losses', words('run losses.toml'), {
  charts: optical, says: [closing, '$(touch x)', '=1+1'],
  async more(_, chart, tables) {
    assert.ok((await chart('Budget of the coupler path')).labels.includes(closing));
    assert.ok(cellsOf(tables['Budget of the coupler path']).some(([name]) => name === "'=1+1"));
  },
});
const files = names.map(name => `./${name}.toml`);
files.forEach((file, index) => writeFileSync(file, scenario(2 + index)));
await check('named-files', ['compare', ...files], {charts: ['Time to finish', ...names], says: names});
await check('named-values', ['sweep', '--vary', `scenario=${files}`, '--pareto', 'time_ns,max:nodes'],
            {charts: ['Pareto plot', 'Time against scenario'], says: names});

// The checks above mean something only if a broken page fails them.
const intact = readFileSync('silent.html', 'utf8').replace(/<meta http-equiv[^>]*>/, '');
for (const [expected, script] of [
  ['console:', 'console.error("broken")'],
  ['error:', 'broken()'],
  ['request:', 'new Image().src = "broken.png"'],
  ['undrawn:', 'for (const chart of Object.values(Chart.instances)) { chart.data.datasets = []; chart.update(); }'],
]) {
  writeFileSync('broken.html', intact.replace('<body>', `<body onload='${script}'>`));
  const {faults} = await inspectPage('broken.html');
  assert.ok(faults.some(fault => fault.startsWith(expected)), `a page with ${script} gave only: ${faults}`);
}
console.log('ok broken pages are caught');
await browser.close();
