// Throughput and latency against time, with the failures and the changes of topology marked.

const markColours = {fail: red, repair: green, degrade: amber};

// Labels go on four rows. A mark with no room for its label keeps its line.
function drawMarks(chart, marks, size) {
  const {top, bottom, right} = chart.chartArea;
  const rowEnds = Array(4).fill(-Infinity);
  chart.ctx.font = `12px ${Chart.defaults.font.family}`;
  for (const {time_ns, action, target} of marks) {
    const x = chart.scales.x.getPixelForValue(time_ns / size);
    const colour = markColours[action] ?? muted;
    rule(chart, [x, top], [x, bottom], colour, [4, 3]);
    const text = clipped(`${action} ${target}`);
    const width = chart.ctx.measureText(text).width;
    const start = x + 4 + width > right ? x - 4 - width : x + 4;
    const row = rowEnds.findIndex(end => end + 8 < start);
    if (row < 0) continue;
    rowEnds[row] = start + width;
    write(chart, text, start, top + 8 + 14 * row, {colour});
  }
}

function overTimeCards(run) {
  if (!run.seen.over_time) return null;
  const {step_ns, gbps, latency_ns, drops, marks} = run.seen.over_time;
  const sorted = [...marks].sort((one, other) => one.time_ns - other.time_ns);
  const end = Math.max(step_ns * gbps.length, sorted.at(-1).time_ns);
  const time = multipleFor('ns', end / 2);
  const chart = (title, name, unit, values, colour) => {
    if (!values.some(isNumber)) return null;
    const multiple = unit ? multipleFor(unit, maxOf(values.filter(isNumber))) : {size: 1};
    const points = values.map((value, index) => ({
      x: (index + 0.5) * step_ns / time.size, y: isNumber(value) ? value / multiple.size : NaN,
      tip: () => `${unit ? quantity(value, unit) : figure(value)} from ${quantity(index * step_ns, 'ns')}`,
    }));
    return scatterCard({title, width: 'wide', height: 240, caption: `In intervals of ${quantity(step_ns, 'ns')}.`}, {
      datasets: [series(null, colour, points, {showLine: true, spanGaps: true, borderWidth: 1.5, pointRadius: 1.5, pointHitRadius: 6})],
      x: axis(titled('Time', time.name), {min: 0, max: end / time.size, ticks: {includeBounds: false}}),
      y: axis(titled(name, multiple.name), {min: 0, grace: '25%'}),
      overlay: drawn => drawMarks(drawn, sorted, time.size),
    });
  };
  return [
    chart('Throughput of all nodes', 'Throughput', 'Gb/s', gbps, blue),
    chart('Mean latency, by time of delivery', 'Latency', 'ns', latency_ns, blue),
    sum(drops) > 0 && chart('Dropped messages', 'Messages', null, drops, red),
  ];
}
