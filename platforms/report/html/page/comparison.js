// The page of a comparison.

// A run that failed or saturated, or whose budget does not close, is never ranked best.
const isFeasible = run => run.status === 'ok' && run.budget?.closes !== false;

const workloadOf = ({scenario: {workload}}) => workload.collective ?? workload.kind;

function comparisonTable(runs) {
  const words = (name, textOf, toneFor = () => '') =>
    runs.some(textOf) && element('tr', element('th', name), runs.map(run => element(`td.${toneFor(run)}`, textOf(run) || '–')));
  const numbers = (name, unit, numberOf, bestOf) => {
    const candidates = runs.filter(isFeasible).map(numberOf).filter(isNumber);
    const best = bestOf && distinct(candidates.map(each => quantity(each, unit))).length > 1 && quantity(bestOf(candidates), unit);
    const text = run => isNumber(numberOf(run)) && quantity(numberOf(run), unit);
    return words(name, text, run => best && isFeasible(run) && text(run) === best ? 'best' : '');
  };
  const field = (name, bestOf) => numbers(nameOf(name), unitOf(name), run => valueAt(run, name), bestOf);
  const group = name => element('tr.group', withProperties(element('th', name), {colSpan: runs.length + 1}));
  const parts = distinct(runs.flatMap(run => Object.keys(run.hardware).filter(part => run.hardware[part] > 0)));
  return element('div.scroll', element('table',
    element('thead', element('tr', element('th'), runs.map(run => element('th', run.name)))),
    element('tbody',
      words('Fabric', run => run.fabric), field('nodes'), field('line_rate_gbps'),
      words('Workload', run => `${workloadOf(run)} (${run.algorithm})`),
      words('Placement', run => run.placement?.name), field('coarsening'),
      words('Status', run => run.status, run => run.status === 'ok' ? '' : toneOf(run.status)),
      words('Bottleneck', run => run.bottleneck && (run.bottleneck.name || run.bottleneck.kind)),
      group('Speed'), field('time_ns', !runs.some(run => run.load) && minOf), field('slots'),
      field('collective.algbw_gbps', maxOf), field('collective.busbw_gbps', maxOf),
      field('trace.compute_ns'), field('trace.exposed_communication_ns', minOf),
      field('latency_ns.mean', minOf), field('latency_ns.p99', minOf),
      numbers('Throughput', 'Gb/s', throughputOf), field('load.accepted_gbps'), field('utilisation.peak'),
      group('Power'), field('energy.pj_per_bit', minOf), field('energy.mean_w', minOf),
      numbers(nameOf('energy.laser_w'), 'W', run => run.budget && run.energy.laser_w, minOf),
      field('budget.laser_dbm'), field('budget.loss_db'), field('budget.margin_db', maxOf), field('yield.system', maxOf),
      words('Budget closes', run => run.budget && plain(run.budget.closes), run => run.budget?.closes === false ? 'bad' : ''),
      group('Hardware'), parts.map(part => numbers(capitalised(part), '', run => run.hardware[part])))));
}

function comparisonFrontCard(runs) {
  // With synthetic traffic, the run time mostly reflects the measurement window, so latency is plotted instead.
  const fields = [runs.some(run => run.load) ? 'latency_ns.mean' : 'time_ns', 'energy.pj_per_bit'];
  const points = runs.filter(run => ranToCompletion(run.status)).map(run => ({name: run.name, feasible: isFeasible(run), values: fields.map(field => valueAt(run, field))}))
    .filter(point => point.values.every(isNumber));
  const dominates = (one, other) => one.feasible && one.values.every((value, at) => value <= other.values[at]) &&
                                one.values.some((value, at) => value < other.values[at]);
  for (const point of points) point.onFront = point.feasible && !points.some(other => dominates(other, point));
  return paretoCard({title: 'Speed against energy', caption: 'Lower and further left is better.', height: 340},
                    {fields, points, goals: ['min', 'min'], nameAll: true});
}

function loadCard(runs) {
  const loaded = runs.filter(run => run.load && isNumber(run.latency_ns.mean));
  const gbps = run => run.load.requested * run.line_rate_gbps;
  if (distinct(loaded.map(run => figure(gbps(run)))).length < 2) return null;
  const y = fieldAxis('latency_ns.mean', loaded.map(run => run.latency_ns.mean));
  const datasets = [...groupedBy(loaded, run => run.fabric)].map(([fabric, members], index) => numberedSeries(fabric, index,
    members.map(run => ({x: gbps(run), y: y.place(run.latency_ns.mean), name: run.name})), {pointRadius: 5}));
  return scatterCard({title: 'Latency against load'}, {datasets, x: axis('Load (Gb/s per node)', {min: 0, grace: '6%'}), y: y.scale});
}

function showComparison({runs, warnings}) {
  const finished = runs.filter(run => ranToCompletion(run.status));
  const timed = finished.filter(run => isNumber(run.collective?.busbw_gbps));
  const shares = (title, name, unit, amountsOf) => sharesCard({title}, {
    name, unit, rows: finished.map(run => [run.name, amountsOf(run)]).filter(([, amounts]) => Object.values(amounts).every(isNumber)),
  });
  const optical = runs.filter(run => run.budget).map(run => [run.name, run.design.paths.find(path => path.path === run.budget.path)]);
  const unclosed = runs.filter(run => run.budget?.closes === false).length;
  showPage({
    kind: 'comparison', title: `${distinct(runs.map(workloadOf)).join(', ')} on ${counted(runs.length, 'design')}`,
    lead: distinct(runs.map(run => run.fabric)).join(' · '),
    badges: [
      [...groupedBy(runs, run => run.status)].map(([status, members]) => badge(toneOf(status), `${members.length} ${status}`)),
      unclosed > 0 && badge('bad', `${counted(unclosed, 'failed budget')}`),
    ],
  },
  runs.map(run => run.failures.map(failure => notice('bad', `${run.name}: ${failure}`))),
  warnings.map(warning => notice('warn', warning)),
  runs.map(run => run.warnings.map(warning => notice('warn', `${run.name}: ${warning}`))),
  section('Speed and energy', comparisonFrontCard(runs), loadCard(runs),
          timed.length > 0 && amountsCard({title: 'Bus bandwidth'}, {
            name: 'Bus bandwidth', unit: 'Gb/s', amounts: timed.map(run => [run.name, run.collective.busbw_gbps]),
          }),
          finished.length > 0 && !runs.some(run => run.load) &&
            amountsCard({title: 'Time to finish'}, {name: 'Time', unit: 'ns', amounts: finished.map(run => [run.name, run.time_ns])}),
          // A collective's messages are as long as its algorithm makes them, so their latencies cannot be compared.
          timed.length === 0 && shares('Parts of the mean latency', 'latency', 'ns', run => Object.fromEntries(latencyParts.map(part => [part, run.latency_ns[part]]))),
          shares('Energy by part', 'energy', 'pJ/bit', run => Object.fromEntries(Object.entries(run.energy.parts).map(([name, part]) => [name, part.pj_per_bit]))),
          runs.some(run => run.utilisation.peak > 0) && barCard({title: 'Busiest resource'}, {
            names: runs.map(run => run.name), parts: [{values: runs.map(run => 100 * run.utilisation.peak)}], axisTitle: 'Busy (% of time)',
            totals: runs.map(run => clipped(run.utilisation.busiest ?? '', 26)), describe: share => `${figure(share)}%`,
          })),
  section('Side by side', card({title: 'Results', width: 'wide', caption: 'Shaded: the best of the runs that are ok and whose budgets close.'},
                               comparisonTable(runs))),
  section('Optical budgets', optical.map(([name, path]) => waterfallCard(`Budget of ${name}: ${path.path} path`, path)),
          optical.length > 0 && berCard(optical)),
  section('Topologies', runs.map(run => drawingCard(`${run.name}: ${run.fabric}`, run.design.drawing))),
  section('Scenarios', card({title: 'Every key, as resolved', width: 'wide'}, runs.map(run =>
    element('details', element('summary', run.name), scenarioText(run.scenario_file), scenarioButton(run.scenario_file))))));
}
