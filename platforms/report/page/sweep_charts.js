// A sweep's charts.

const havingNumbers = (points, ...fields) => points.filter(point => fields.every(field => isNumber(point.get(field))));

function tradeOffSection(sweep, results) {
  const {pareto, varied, front_size: frontSize} = sweep;
  const goals = pareto.map(goal => goal.field);
  const fields = distinct([...results, ...varied.filter(key => havingNumbers(sweep.points, key).length > 0)]);
  if (fields.length < 2 || results.length === 0) return null;
  const [y, x] = goals.length > 1 ? [goals[0], goals[1]]
    : distinct([results[0], ...['energy.pj_per_bit', 'energy.laser_w', ...fields].filter(field => fields.includes(field))]);
  const choices = [{label: 'Across', fields, chosen: x}, {label: 'Up', fields, chosen: y}];
  return chooserSection('Trade-offs', choices, (...chosen) => {
    const points = havingNumbers(sweep.points, ...chosen).map(point => ({
      name: settingOf(point, varied), values: chosen.map(field => point.get(field)), spread: spreadOf(point, chosen[1]),
      sound: isSoundPoint(point), onFront: isOnFront(point),
    }));
    const isWholeFront = goals.length === 2 && goals.every(field => chosen.includes(field));
    const caption = goals.length > 0 && `The front has ${counted(frontSize, 'point')}, for the ${pareto.map(goalText).join(' and the ')}.`;
    return paretoCard({title: goals.length > 0 ? 'Pareto plot' : 'One result against another', caption, width: 'wide', height: 420}, {
      fields: chosen, points, goals: isWholeFront && chosen.map(field => pareto[goals.indexOf(field)].goal),
    }) ?? note('No point has both of these.');
  });
}

// `field` against the varied `key`, with a line for each setting of the keys that are crossed with it.
function trendCard(sweep, key, field, about) {
  const points = havingNumbers(sweep.points, field);
  if (points.length === 0) return null;
  const values = distinct(sweep.points.map(point => point.get(key)));
  const isPaired = other => distinct(sweep.points.map(point => settingOf(point, [key, other]))).length === values.length;
  const crossed = sweep.varied.filter(other => !isPaired(other));
  const lines = [...groupedBy(points, point => settingOf(point, crossed))];
  const y = fieldAxis(field, points.map(point => point.get(field)));
  const x = values.every(isNumber) ? keyAxis(key, values) : wordsAxis(key, values);
  const many = lines.length > palette.length;
  const datasets = (many ? [['', points]] : lines).map(([name, members], index) => {
    const data = members.map(point => ({
      x: x.place(point.get(key)), y: y.place(point.get(field)), spread: y.place(spreadOf(point, field)), sound: isSoundPoint(point),
      tip: () => [settingOf(point, sweep.varied), `${quantity(point.get(field), unitOf(field))}, ${point.get('status')}`],
    })).sort((one, other) => one.x - other.x);
    return series(lines.length > 1 && name, colourOf(index), data, {
      showLine: !many && values.every(isNumber), pointRadius: data.length > 60 ? 2 : 4, pointBorderWidth: data.length > 60 ? 1 : 2,
      pointBackgroundColor: ({raw}) => raw?.sound === false ? '#fff' : colourOf(index),
    });
  });
  const caption = present([
    !points.every(isSoundPoint) && 'Hollow: saturated, failed or not closing.',
    points.some(point => spreadOf(point, field) > 0) && 'Bars are 95% confidence intervals.',
  ]).join(' ');
  return scatterCard({title: `${nameOf(field)} against ${key}`, caption, ...about}, {datasets, x: x.scale, y: y.scale});
}

// Sizes that double are spaced evenly, each with its own tick.
function keyAxis(key, values) {
  const sorted = [...values].sort((one, other) => one - other);
  const doubles = sorted.length > 3 && sorted.length <= 12 && sorted[0] > 0 && sorted.slice(1).every((value, at) => value >= 2 * sorted[at]);
  if (!doubles) return fieldAxis(key, values);
  const ends = {min: sorted[0] / 1.3, max: sorted.at(-1) * 1.3};
  return {scale: axis(titleOf(key), {type: 'logarithmic', ...ends, afterBuildTicks: fixedTicks(sorted)}), place: value => value};
}

function wordsAxis(key, values) {
  const places = new Map(values.map((value, at) => [value, at]));
  const ticks = {maxRotation: 45, maxTicksLimit: 16, callback: at => clipped(plain(values[at]), 22)};
  const scale = axis(titleOf(key), {min: -0.5, max: values.length - 0.5, afterBuildTicks: fixedTicks([...places.values()]), ticks});
  return {scale, place: value => places.get(value)};
}

function loadCards(sweep) {
  const key = sweep.varied.find(each => ['workload.load', 'workload.load_gbps'].includes(each));
  return key && [
    trendCard(sweep, key, 'latency_ns.mean', {title: 'Latency against load', height: 340}),
    trendCard(sweep, key, key === 'workload.load' ? 'load.accepted' : 'load.accepted_gbps', {title: 'Throughput against load', height: 340}),
  ];
}

function trendSection(sweep, results, shown) {
  if (sweep.varied.length === 0 || results.length === 0) return null;
  const numeric = sweep.varied.filter(key => havingNumbers(sweep.points, key).length === sweep.points.length);
  const valuesOf = key => distinct(sweep.points.map(point => point.get(key))).length;
  const key = numeric.sort((one, other) => valuesOf(other) - valuesOf(one))[0] ?? sweep.varied[0];
  const choices = [{label: 'Against', fields: sweep.varied, chosen: key}, {label: 'First result', fields: results, chosen: shown[0]}];
  return chooserSection('Trends', choices, (against, first) =>
    distinct([first, ...shown]).slice(0, shown.length).map(field => trendCard(sweep, against, field, {width: 'narrow', height: 260})));
}

function sweepBerCard({points, varied}) {
  const lit = havingNumbers(points, 'budget.received_dbm', 'budget.ber');
  if (distinct(lit.map(point => berPower(point.get('budget.ber')))).length < 2) return null;
  const dots = closes => lit.filter(point => point.get('budget.closes') === closes).map(point => ({
    x: point.get('budget.received_dbm'), y: berPower(point.get('budget.ber')),
    tip: () => [settingOf(point, varied), berText(point.get('budget.ber'))],
  }));
  const pointRadius = lit.length > 500 ? 1.5 : 3.5;
  const datasets = [series('closes', blue, dots(true), {pointRadius}), series('does not close', red, dots(false), {pointRadius, pointStyle: 'crossRot'})];
  const caption = 'The worst path of each point. On the bottom edge, its rate is lower than the axis goes.';
  return scatterCard({title: 'Bit-error rate against received power', caption},
                     {datasets: datasets.filter(set => set.data.length > 0), x: axis('Received power (dBm)'), y: berAxis()});
}

function sweepEnergyCard({points, varied, columns}) {
  const mostRows = 12;
  const prefix = 'energy.breakdown.';
  const parts = columns.filter(column => column.startsWith(prefix) && !column.endsWith('.ci95'));
  const all = points.filter(point => parts.some(part => point.get(part) > 0));
  const front = all.length > mostRows && all.some(isOnFront);
  const pool = front ? all.filter(isOnFront) : all;
  const count = Math.min(pool.length, mostRows);
  const chosen = Array.from({length: count}, (_, at) => pool[Math.round(at * (pool.length - 1) / Math.max(count - 1, 1))]);
  const caption = count < all.length && `${count} of ${figure(all.length)} points, spread over the ${front ? 'Pareto front' : 'sweep'}.`;
  return sharesCard({title: 'Energy by part', caption}, {
    name: 'energy', unit: 'J',
    rows: chosen.map(point => [settingOf(point, varied), Object.fromEntries(parts.map(part => [part.slice(prefix.length), point.get(part) ?? 0]))]),
  });
}
