// A run's heat maps: the schedule, the traffic matrix, and each resource's utilisation.

const spanOf = (cell, step) => step === 1 ? figure(cell) : `${figure(cell * step)} to ${figure((cell + 1) * step - 1)}`;
const gridOf = ({columns, rows, counts}) => ({columns, rows, values: counts});

function countColours({counts}) {
  const max = maxOf(counts);
  return max > 1 ? {scale: {title: 'Packets per cell', max, precision: 0}} : {kinds: {names: [], of: () => 0}};
}

function scheduleCard(run, histogram, title, width = 'broad') {
  const place = run.maps.hop_endpoint;
  const {first = 0} = histogram;
  const slotted = isNumber(run.slots);
  const {name, size} = multipleFor('ns', histogram.columns * histogram.x_step / 2);
  const x = slotted ? cellAxis('Slot', histogram.columns, histogram.x_step, {first, maxTicks: 16})
                    : axis(`Time of arrival (${name})`, {
                      min: 0, max: histogram.columns * histogram.x_step / size, grid: {drawOnChartArea: false}, ticks: {includeBounds: false},
                      cellStart: cell => cell * histogram.x_step / size,
                    });
  const problems = distinct(histogram.tags?.filter((_, index) => histogram.counts[index] > 0) ?? []).sort((one, other) => one - other);
  const colours = problems.length > 1 && problems.length <= palette.length
    ? {kinds: {names: problems.map(problem => `problem ${problem}`), of: index => problems.indexOf(histogram.tags[index])}}
    : countColours(histogram);
  const length = slotted ? counted(histogram.x_step, 'slot') : quantity(histogram.x_step, 'ns');
  const caption = `A cell covers ${length} and ${counted(histogram.y_step, place)}, and is white if nothing was sent.`;
  return heatCard({title, caption, width, height: Math.min(400, 150 + 14 * histogram.rows)}, {
    grid: gridOf(histogram), x, y: cellAxis(`Sending ${place}`, histogram.rows, histogram.y_step), ...colours,
    describe: (index, column, row) =>
      `${slotted ? 'slot' : 'ns'} ${spanOf(first + column, histogram.x_step)}, ${place} ${spanOf(row, histogram.y_step)}: ${counted(histogram.counts[index], 'packet')}`,
  });
}

function scheduleCards(run) {
  const {schedule, opening} = run.seen;
  if (schedule.rows === 0) return null;
  if (!isNumber(run.slots)) return scheduleCard(run, schedule, 'Packets over time');
  if (schedule.x_step === 1) return scheduleCard(run, schedule, 'Schedule, slot by slot');
  return [
    scheduleCard(run, schedule, 'Schedule of the whole run', 'wide'),
    opening.rows > 0 && scheduleCard(run, opening, 'Start of the schedule, slot by slot'),
  ];
}

function matrixCard(run) {
  const {matrix} = run.seen;
  const place = run.maps.hop_endpoint;
  const caption = (place === 'node' ? 'A broadcast counts once for each listener.' : 'A packet counts on each link that it crosses.') +
                  (matrix.x_step * matrix.y_step > 1 ? ` A cell is ${figure(matrix.y_step)} senders by ${figure(matrix.x_step)} receivers.` : '');
  return matrix.rows > 0 && heatCard({title: 'Traffic matrix', caption, height: 320}, {
    grid: gridOf(matrix), ...countColours(matrix),
    x: cellAxis(`Receiving ${place}`, matrix.columns, matrix.x_step), y: cellAxis(`Sending ${place}`, matrix.rows, matrix.y_step),
    describe: (index, column, row) =>
      `${spanOf(row, matrix.y_step)} → ${spanOf(column, matrix.x_step)}: ${counted(matrix.counts[index], 'packet')}`,
  });
}

// Cells are numbered row by row, so a cell's number is the sum of its two axis labels.
function usageAxes(run, {kind, columns, rows, step, row_length: rowLength}) {
  const labels = run.maps.resources.find(resource => resource.kind === kind) ?? {across: 'node'};
  const place = capitalised(labels.across);
  const [across, down] = labels.down ? [place, labels.down] : [`${place}, along the row`, `${place} that starts the row`];
  const y = cellAxis(down, rows, step);
  if (!labels.down) {
    y.ticks.callback = row => figure(row * rowLength);
    y.cellStart = cell => cell * step * rowLength;
  }
  return {x: cellAxis(across, columns, step), y};
}

// All maps share one colour scale, so that the bottleneck is the darkest cell.
function usageCards(run) {
  const maps = run.seen.usage.filter(map => map.shares.some(share => share > 0));
  const busiest = 100 * maxOf(maps.flatMap(map => map.shares));
  const max = [1, 2, 5, 10].map(step => step * 10 ** Math.floor(Math.log10(busiest))).find(round => round >= busiest);
  return maps.map(map => {
    const peak = map.shares.indexOf(maxOf(map.shares));
    const describe = index => map.names[index] === null ? '' : `${map.names[index]}: ${quantity(map.shares[index], 'share')}`;
    const cells = map.names.filter(name => name !== null).length;
    const caption = `The peak of the whole run is ${describe(peak)}.` +
                    (cells < map.resources ? ` There are ${figure(map.resources)}, so each cell shows the busiest of several.` : '');
    return heatCard({title: `Utilisation: ${map.kind}`, caption, width: 'narrow', height: 270}, {
      grid: {...map, values: map.shares.map(share => 100 * share)}, describe, scale: {title: 'Busy (% of time)', max},
      ...usageAxes(run, map),
    });
  });
}
