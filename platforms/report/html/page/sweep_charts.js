// A sweep's charts.

const havingNumbers = (points, ...fields) => points.filter(point => fields.every(field => isNumber(point.get(field))));

function tradeOffSection(sweep, results) {
  const {pareto, varied, front_size: frontSize} = sweep;
  const goals = pareto.map(goal => goal.field);
  const fields = distinct([...results, ...varied.filter(key => havingNumbers(sweep.points, key).length > 0)]);
  if (fields.length < 2 || results.length === 0) return null;
  const [y, x] = goals.length > 1 ? [goals[0], goals[1]]
    : distinct([results[0], ...['energy.laser_w', 'energy.pj_per_bit', ...fields].filter(field => fields.includes(field))]);
  const choices = [{label: 'X axis', fields, chosen: x}, {label: 'Y axis', fields, chosen: y}];
  return chooserSection('Trade-offs', choices, (...chosen) => {
    const points = havingNumbers(sweep.finished, ...chosen).map(point => ({
      name: settingOf(point, varied), values: chosen.map(field => point.get(field)), spread: spreadOf(point, chosen[1]),
      feasible: isFeasiblePoint(point), onFront: isOnFront(point),
    }));
    const isWholeFront = goals.length === 2 && goals.every(field => chosen.includes(field));
    const caption = goals.length > 0 && `The front has ${counted(frontSize, 'point')}, for the ${pareto.map(goalText).join(' and the ')}.`;
    return paretoCard({title: goals.length > 0 ? 'Pareto plot' : 'One result against another', caption, width: 'wide', height: 420}, {
      fields: chosen, points, nameAll: points.length <= 12, goals: isWholeFront && chosen.map(field => pareto[goals.indexOf(field)].goal),
    }) ?? note('No point has both of these.');
  });
}

const [maxLines, maxPanels] = [32, 12];

// How charts against `key` are laid out. Of the keys that are crossed with it, one gives the series and the others the
// panels of small multiples. Keys that vary together count as one. If there are too many lines to distinguish, the points
// are left unconnected and are coloured by one key only.
function seriesAgainst({finished, varied}, key) {
  const settings = keys => distinct(finished.map(point => keys.map(each => point.get(each)).join('\n'))).length;
  const crossed = varied.filter(other => settings([key, other]) > settings([key]));
  const together = one => crossed.filter(other => settings([one, other]) === settings([one]));
  const others = keys => crossed.filter(other => !keys.includes(other));
  // The key with the most values gives the series, unless they outnumber the colours and another key's do not.
  const fitsColours = keys => settings(keys) <= seriesColours.length;
  const layouts = [...crossed.map(together), crossed].filter(keys => settings(keys) <= maxLines && settings(others(keys)) <= maxPanels)
    .sort((one, other) => fitsColours(other) - fitsColours(one) || (one === crossed) - (other === crossed) || settings(other) - settings(one));
  const joined = layouts.length > 0;
  const seriesKeys = layouts[0] ?? crossed.filter(other => fitsColours([other])).slice(0, 1);
  const panelKeys = joined ? others(seriesKeys) : [];
  return {
    key, joined, seriesKeys, names: distinct(finished.map(point => valuesText(point, seriesKeys))),
    panels: [...groupedBy(finished, point => panelKeys.map(each => `${each} = ${valuesText(point, [each])}`).join(', '))],
  };
}

function trendSeries(sweep, {key, joined, seriesKeys, names}, field, points, {x, y}) {
  const isCrowded = points.length > 100;
  // Side by side, the series of a category cannot hide each other.
  const dodge = index => x.isCategory && names.length > 1 ? 0.5 * (index / (names.length - 1) - 0.5) : 0;
  return names.map((name, index) => {
    const data = points.filter(point => valuesText(point, seriesKeys) === name).map(point => ({
      x: x.place(point.get(key)) + dodge(index), y: y.place(point.get(field)), spread: y.place(spreadOf(point, field)),
      feasible: isFeasiblePoint(point), status: point.get('status'), id: joined ? undefined : settingOf(point, sweep.varied),
      tip: () => [settingOf(point, sweep.varied), `${quantity(point.get(field), unitOf(field))}, ${point.get('status')}`],
    })).sort((one, other) => one.x - other.x);
    const {colour} = seriesStyle(index);
    return numberedSeries(name, index, data, {
      showLine: joined && !x.isCategory, pointRadius: isCrowded ? 3 : 4.5, pointBorderWidth: isCrowded ? 1 : 1.5,
      pointBackgroundColor: data.every(dot => dot.feasible) ? colour : data.map(dot => dot.feasible ? colour : '#fff'),
    });
  }).filter(set => set.data.length > 0);
}

// One chart per panel. They share their axes and their series' styles.
function trendCards(sweep, layout, field, title = `${nameOf(field)} against ${layout.key}`) {
  const {key, seriesKeys, panels} = layout;
  const all = havingNumbers(sweep.finished, field);
  if (all.length === 0) return null;
  const values = distinct(sweep.finished.map(point => point.get(key)));
  const ends = all.flatMap(point => [-1, 1].map(side => point.get(field) + side * (spreadOf(point, field) ?? 0)));
  // An interval does not take a positive quantity's axis below zero.
  const lowest = Math.max(minOf(ends), all.every(point => point.get(field) >= 0) ? 0 : -Infinity);
  const cards = panels.map(([setting, members]) => {
    const points = havingNumbers(members, field);
    const x = values.every(isNumber) ? keyAxis(key, values) : categoryAxis(key, values);
    const y = fieldAxis(field, all.map(point => point.get(field)));
    if (y.scale.type === 'linear') Object.assign(y.scale, {suggestedMin: y.place(lowest), suggestedMax: y.place(maxOf(ends))});
    const caption = present([
      !points.every(isFeasiblePoint) && 'Hollow points are saturated, failed, or have a budget that does not close.',
      points.some(point => spreadOf(point, field) > 0) && 'Bars are 95% confidence intervals.',
    ]).join(' ');
    return points.length > 0 && scatterCard({title: setting ? `${title}, ${setting}` : title, caption, height: 290}, {
      datasets: trendSeries(sweep, layout, field, points, {x, y}), x: x.scale, y: y.scale, seriesTitle: seriesKeys.join(', '),
    });
  });
  return panels.length > 1 ? element('div.multiples', cards) : cards;
}

// Sizes that double are spaced evenly, each with its own tick.
function keyAxis(key, values) {
  const sorted = [...values].sort((one, other) => one - other);
  const doubles = sorted.length > 2 && sorted.length <= 12 && sorted[0] > 0 && sorted.slice(1).every((value, at) => value >= 2 * sorted[at]);
  if (!doubles) {
    const {scale, place} = fieldAxis(key, values);
    const [low, high] = [place(sorted[0]), place(sorted.at(-1))];
    const padding = (high - low) / 25;
    if (scale.type === 'linear' && padding > 0) Object.assign(scale, {min: low - padding, max: high + padding, ticks: {...scale.ticks, includeBounds: false}});
    return {scale, place};
  }
  const ends = {min: sorted[0] / 1.3, max: sorted.at(-1) * 1.3};
  return {scale: axis(titleOf(key), {type: 'logarithmic', ...ends, afterBuildTicks: fixedTicks(sorted)}), place: value => value};
}

function categoryAxis(key, values) {
  const places = new Map(values.map((value, at) => [value, at]));
  const ticks = {maxRotation: 45, maxTicksLimit: 16, callback: at => clipped(typed(values[at]), 30)};
  const scale = axis(titleOf(key), {min: -0.5, max: values.length - 0.5, afterBuildTicks: fixedTicks([...places.values()]), ticks,
                                    valueAt: place => typed(values[Math.round(place)])});
  return {scale, place: value => places.get(value), isCategory: true};
}

const loadFields = new Map([['workload.load', ['latency_ns.mean', 'load.accepted']], ['workload.load_gbps', ['latency_ns.mean', 'load.accepted_gbps']]]);

function loadCards(sweep) {
  const key = sweep.varied.find(each => loadFields.has(each));
  return key && loadFields.get(key).map((field, at) =>
    trendCards(sweep, seriesAgainst(sweep, key), field, `${['Latency', 'Throughput'][at]} against load`));
}

function trendSection(sweep, results, primary) {
  if (sweep.varied.length === 0 || results.length === 0) return null;
  const numeric = sweep.varied.filter(key => havingNumbers(sweep.points, key).length === sweep.points.length);
  const valuesOf = key => distinct(sweep.points.map(point => point.get(key))).length;
  const key = numeric.sort((one, other) => valuesOf(other) - valuesOf(one))[0] ?? sweep.varied[0];
  const shown = primary.filter(field => !loadFields.get(key)?.includes(field)).slice(0, 4);
  const choices = [{label: 'Against', fields: sweep.varied, chosen: key}, {label: 'First result', fields: results, chosen: shown[0]}];
  return chooserSection('Trends', choices, (against, first) => {
    const layout = seriesAgainst(sweep, against);
    const count = Math.min(4, Math.floor(maxPanels / layout.panels.length));
    return distinct([first, ...shown]).slice(0, count).map(field => trendCards(sweep, layout, field));
  });
}

function sweepBerCard({points, varied}) {
  const optical = havingNumbers(points, 'budget.received_dbm', 'budget.ber');
  const powers = optical.map(point => berExponent(point.get('budget.ber')));
  if (!(maxOf(powers) - minOf(powers) >= 1)) return null;
  const dots = closes => optical.filter(point => point.get('budget.closes') === closes).map(point => ({
    id: settingOf(point, varied), x: point.get('budget.received_dbm'), y: berExponent(point.get('budget.ber')),
    tip: () => [settingOf(point, varied), berText(point.get('budget.ber'))],
  }));
  const pointRadius = optical.length > 500 ? 1.5 : 3.5;
  const datasets = [series('closes', blue, dots(true), {pointRadius}), series('does not close', red, dots(false), {pointRadius, pointStyle: 'crossRot'})];
  const caption = 'The worst path of each point. A dot on the bottom edge has a rate below the axis range.';
  return scatterCard({title: 'Bit-error rate against received power', caption},
                     {datasets: datasets.filter(set => set.data.length > 0), x: axis('Received power (dBm)'), y: berAxis()});
}

function sweepEnergyCard({finished, varied, columns}) {
  const maxRows = 12;
  const prefix = 'energy.breakdown.';
  const parts = columns.filter(column => column.startsWith(prefix) && !column.endsWith('.ci95'));
  const all = finished.filter(point => parts.some(part => point.get(part) > 0));
  const front = all.length > maxRows && all.some(isOnFront);
  const pool = front ? all.filter(isOnFront) : all;
  const count = Math.min(pool.length, maxRows);
  const chosen = Array.from({length: count}, (_, at) => pool[Math.round(at * (pool.length - 1) / Math.max(count - 1, 1))]);
  const caption = count < all.length && `${count} of ${figure(all.length)} points, spread over the ${front ? 'Pareto front' : 'sweep'}.`;
  return sharesCard({title: 'Energy by part', caption}, {
    name: 'energy', unit: 'J',
    rows: chosen.map(point => [settingOf(point, varied), Object.fromEntries(parts.map(part => [part.slice(prefix.length), point.get(part) ?? 0]))]),
  });
}
