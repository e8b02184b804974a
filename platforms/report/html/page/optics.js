// The budget as a waterfall, and the bit-error rate against received power.

const leastBerPower = -24;

// Parts of one name make one step. That would hide how low the light falls before an amplifier, so there
// they stay apart if they fit.
function budgetSteps(path) {
  const apart = path.losses.length <= 24 && path.losses.some(loss => loss.kind === 'gain');
  let level = path.laser_dbm;
  return [...groupedBy(path.losses, loss => apart ? loss : `${loss.kind} ${loss.name}`).values()].map(alike => {
    const {name, kind} = alike[0];
    const change = sum(alike.map(loss => loss.db)) * (kind === 'gain' ? 1 : -1);
    return {name: alike.length > 1 ? `${name} × ${alike.length}` : name, kind, from: level, to: level += change};
  });
}

function verdictOf(path) {
  if (path.overloads) return `It overloads the receiver by ${quantity(path.overload_db, 'dB')}, with ${quantity(path.strongest_dbm, 'dBm')} at the strong corner.`;
  if (!isNumber(path.margin_db)) return 'No power reaches the target bit-error rate.';
  return path.closes ? `It closes with ${quantity(path.margin_db, 'dB')} to spare.` : `It is ${quantity(-path.margin_db, 'dB')} short.`;
}

function waterfallCard(title, path) {
  const steps = budgetSteps(path);
  const needed = path.sensitivity_dbm;
  if (isNumber(needed)) steps.push({name: 'margin', kind: path.margin_db < 0 ? 'shortfall' : 'margin', from: needed, to: path.received_dbm});
  const colours = {loss: blue, gain: palette[6], penalty: amber, reserve: faint, margin: green, shortfall: red};
  const levels = steps.flatMap(({from, to}) => [from, to]);
  const room = Math.max(1, (greatest(levels) - least(levels)) * 0.05);
  const change = ({from, to}) => (to > from ? '+' : '') + quantity(to - from, 'dB');
  const caption = `At the weak corner, ${quantity(path.laser_dbm, 'dBm')} from the laser becomes ` +
                  `${quantity(path.received_dbm, 'dBm')}. ${verdictOf(path)}`;
  return chartCard({title, caption, height: 27 * steps.length + 120}, {
    type: 'bar', labels: steps.map(step => step.name),
    datasets: distinct(steps.map(step => step.kind)).map(kind => ({
      label: kind, backgroundColor: colours[kind], grouped: false, pointStyle: 'rect', maxBarThickness: 22,
      data: steps.map(step => step.kind === kind ? [step.from, step.to] : null),
    })),
    scales: {
      x: axis('Optical power (dBm)', {beginAtZero: false, min: least(levels) - room, max: greatest(levels) + room, ticks: {includeBounds: false}}),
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

const berPower = ber => Math.max(leastBerPower, Math.log10(ber));
const berText = ber => ber < 1e-99 ? 'below 1e-99' : ber.toExponential(1);
const berAxis = () => axis('Bit-error rate (errors a bit)', {
  min: leastBerPower, max: 0, ticks: {stepSize: 3, callback: power => power === 0 ? '1' : `1e${power}`},
});

// A curve for each [name, path], and a dot where the path works.
function berCard(paths) {
  const point = (dbm, ber) => ({x: dbm, y: berPower(ber), tip: () => `${quantity(dbm, 'dBm')}: ${berText(ber)}`});
  const datasets = paths.flatMap(([name, path], index) => [
    series(null, colourOf(index), [{...point(path.received_dbm, path.ber), name}], {pointRadius: 6, borderColor: '#fff'}),
    series(paths.length > 1 && name, colourOf(index), path.curve.map(([dbm, ber]) => ({...point(dbm, ber), y: Math.log10(Math.max(ber, 1e-99))})),
           {showLine: true, pointRadius: 0, clip: 0}),
  ]);
  const caption = 'A dot marks the power that a path receives. On the bottom edge, its rate is lower than the axis goes.' +
                  (paths.length > 1 ? ' Paths with like receivers share a curve.' : '');
  return scatterCard({title: 'Bit-error rate against received power', caption, height: 320}, {
    datasets, x: axis('Received power (dBm)'), y: berAxis(),
    overlay(chart) {
      for (const target of distinct(paths.map(([, path]) => path.target_ber))) {
        const y = chart.scales.y.getPixelForValue(berPower(target));
        rule(chart, [chart.chartArea.left, y], [chart.chartArea.right, y], muted, [5, 4]);
        write(chart, `target ${figure(target)}`, chart.chartArea.left + 6, y - 9, {colour: muted});
      }
    },
  });
}
