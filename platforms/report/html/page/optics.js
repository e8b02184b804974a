// The budget as a waterfall, and the bit-error rate against received power.

const minBerExponent = -24;

// Losses with the same name are merged into one step. In a path with an amplifier, merging would hide the lowest power
// level, so the steps stay separate if they fit.
function budgetSteps(path) {
  const apart = path.losses.length <= 24 && path.losses.some(loss => loss.kind === 'gain');
  let level = path.laser_dbm;
  return [...groupedBy(path.losses, loss => apart ? loss : `${loss.kind} ${loss.name}`).values()].map(losses => {
    const {name, kind} = losses[0];
    const change = sum(losses.map(loss => loss.db)) * (kind === 'gain' ? 1 : -1);
    return {name: losses.length > 1 ? `${name} × ${losses.length}` : name, kind, from: level, to: level += change};
  });
}

function verdictOf(path) {
  if (path.overloads) return `The path overloads the receiver by ${quantity(path.overload_db, 'dB')}, with ${quantity(path.strongest_dbm, 'dBm')} in the best case.`;
  if (path.fibre_power_dbm > (path.max_fibre_dbm ?? Infinity)) return `One fibre carries ${quantity(path.fibre_power_dbm, 'dBm')}, which is over its limit.`;
  if (!isNumber(path.margin_db)) return 'No received power achieves the target bit-error rate.';
  return path.closes ? `The budget closes with ${quantity(path.margin_db, 'dB')} of margin.` : `The budget is ${quantity(-path.margin_db, 'dB')} short.`;
}

function waterfallCard(title, path) {
  const steps = budgetSteps(path);
  const needed = path.sensitivity_dbm;
  if (isNumber(needed)) steps.push({name: 'margin', kind: path.margin_db < 0 ? 'shortfall' : 'margin', from: needed, to: path.received_dbm});
  const colours = {loss: blue, gain: palette[6], penalty: amber, reserve: faint, margin: green, shortfall: red};
  const levels = steps.flatMap(({from, to}) => [from, to]);
  const padding = Math.max(1, (maxOf(levels) - minOf(levels)) * 0.05);
  const change = ({from, to}) => (to > from ? '+' : '') + quantity(to - from, 'dB');
  const caption = `In the worst case${path.route ? ` (${path.route})` : ''}, ${quantity(path.laser_dbm, 'dBm')} from the laser becomes ` +
                  `${quantity(path.received_dbm, 'dBm')}. ${verdictOf(path)}`;
  return chartCard({title, caption, height: 27 * steps.length + 120}, {
    type: 'bar', labels: steps.map(step => step.name),
    datasets: distinct(steps.map(step => step.kind)).map(kind => ({
      label: kind, backgroundColor: colours[kind], grouped: false, pointStyle: 'rect', maxBarThickness: 22,
      data: steps.map(step => step.kind === kind ? [step.from, step.to] : null),
    })),
    scales: {
      x: axis('Optical power (dBm)', {beginAtZero: false, min: minOf(levels) - padding, max: maxOf(levels) + padding, ticks: {includeBounds: false}}),
      y: namesAxis(),
    },
    tooltip: {label: ({dataIndex}) => `${change(steps[dataIndex])}, to ${quantity(steps[dataIndex].to, 'dBm')}`},
    more: {indexAxis: 'y', layout: {padding: {top: 20, right: 56}}},
    overlay(chart) {
      const [x, y] = [chart.scales.x, chart.scales.y].map(scale => value => scale.getPixelForValue(value));
      const {top, bottom} = chart.chartArea;
      steps.forEach((step, row) => {
        if (row > 0) rule(chart, [x(steps[row - 1].to), y(row - 1) - 9], [x(steps[row - 1].to), y(row) + 9], muted);
      });
      if (isNumber(needed)) {
        rule(chart, [x(needed), top], [x(needed), bottom], red, [5, 4]);
        const align = x(needed) > chart.chartArea.right - 150 ? 'right' : 'left';
        write(chart, `sensitivity ${quantity(needed, 'dBm')}`, x(needed), top - 9, {colour: red, align});
      }
      steps.forEach((step, row) => write(chart, change(step), x(Math.max(step.from, step.to)) + 6, y(row)));
    },
  });
}

const berExponent = ber => Math.max(minBerExponent, Math.log10(ber));
const berText = ber => ber < 1e-99 ? 'below 1e-99' : ber.toExponential(1);
const berAxis = () => axis('Bit-error rate (errors/bit)', {
  valueAt: power => 10 ** power, min: minBerExponent, max: 0, ticks: {stepSize: 3, callback: power => power === 0 ? '1' : `1e${power}`},
});

const budgetCards = paths => [
  paths.map(path => waterfallCard(`Budget of the ${path.path} path`, path)),
  paths.length > 0 && berCard(paths.map(path => [path.path, path])),
];

// Draws a curve for each [name, path], and a dot at the path's operating point.
function berCard(paths) {
  const point = (dbm, ber) => ({x: dbm, y: berExponent(ber), tip: () => `${quantity(dbm, 'dBm')}: ${berText(ber)}`});
  const curve = (label, index, points, borderDash = []) =>
    numberedSeries(label, index, points.map(([dbm, ber]) => ({...point(dbm, ber), y: Math.log10(Math.max(ber, 1e-99))})),
           {showLine: true, pointRadius: 0, clip: 0, borderDash});
  const datasets = paths.flatMap(([name, path], index) => [
    numberedSeries(null, index, [{...point(path.received_dbm, path.ber), name}], {pointRadius: 6, borderColor: '#fff'}),
    curve(path.has_fec ? `${name}, before FEC` : paths.length > 1 && name, index, path.curve),
    ...(path.has_fec ? [curve(`${name}, after FEC`, index, path.curve.map(([dbm, , ber]) => [dbm, ber]), [6, 4])] : []),
  ]);
  const caption = 'A dot marks the power that a path receives. A dot on the bottom edge has a rate below the axis range.' +
                  (paths.length > 1 ? ' Paths with identical receivers share a curve.' : '') +
                  (paths.some(([, path]) => path.has_fec) ? ' A dashed curve is after FEC.' : '');
  return scatterCard({title: 'Bit-error rate against received power', caption, height: 320}, {
    datasets, x: axis('Received power (dBm)'), y: berAxis(),
    overlay(chart) {
      const mark = (name, rates) => distinct(rates).forEach(ber => {
        const y = chart.scales.y.getPixelForValue(berExponent(ber));
        rule(chart, [chart.chartArea.left, y], [chart.chartArea.right, y], muted, [5, 4]);
        write(chart, `${name} ${Number(ber.toPrecision(3)).toExponential()}`, chart.chartArea.left + 6, y + 10, {colour: muted});
      });
      mark('target', paths.map(([, path]) => path.target_ber));
      mark('FEC threshold', paths.filter(([, path]) => path.has_fec).map(([, path]) => path.fec_threshold_ber));
    },
  });
}
