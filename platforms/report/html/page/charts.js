// Chart.js wrappers that apply the page's style.

// Okabe and Ito's colours, which colour-blind readers can distinguish, and eight more.
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#6f4c9b', '#8c6d31', '#a6b727', '#44505c',
                 '#882255', '#f0e442', '#117777', '#bbbbbb'];
const [blue, red, green, , amber] = palette;
const [ink, muted, faint] = ['#1c2733', '#5b6877', '#a3aebb'];
const colourOf = index => palette[index % palette.length];

// A series has one of Okabe and Ito's colours, without their yellow, and a marker that can be drawn hollow. No two of
// the first 49 have both alike.
const seriesColours = [...palette.slice(0, 6), '#000000'];
const markers = [['circle'], ['rect'], ['triangle'], ['rectRot'], ['triangle', 180], ['triangle', 90], ['triangle', 270]];
const dashes = [[], [7, 4], [2, 3], [9, 3, 2, 3]];
function seriesStyle(index) {
  const lap = Math.floor(index / seriesColours.length);
  const [pointStyle, pointRotation = 0] = markers[(index + lap) % markers.length];
  return {colour: seriesColours[index % seriesColours.length], pointStyle, pointRotation, borderDash: dashes[lap % dashes.length]};
}

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: muted, borderColor: '#e9edf2', locale: 'en'});
Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio);  // Keeps printed and exported charts sharp.
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.position = 'bottom';
Object.assign(Chart.defaults.plugins.legend.labels, {usePointStyle: true, boxWidth: 8, boxHeight: 8, padding: 14});

function write(chart, text, x, y, {align = 'left', colour = ink} = {}) {
  const context = withProperties(chart.ctx, {
    font: `12px ${Chart.defaults.font.family}`, textAlign: align, textBaseline: 'middle',
    fillStyle: colour, strokeStyle: '#fff', lineWidth: 3, lineJoin: 'round',
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function rule(chart, [x1, y1], [x2, y2], colour, pattern = []) {
  const context = withProperties(chart.ctx, {strokeStyle: colour, lineWidth: 1.25});
  context.setLineDash(pattern);
  context.beginPath();
  context.moveTo(x1, y1);
  context.lineTo(x2, y2);
  context.stroke();
  context.setLineDash([]);
}

const clipped = (text, maxLength = 38) => text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;

// A hollow first point must not make its series hollow in the legend.
const legendItems = chart => Chart.defaults.plugins.legend.labels.generateLabels(chart).filter(item => item.text)
  .map(item => ({...item, fillStyle: chart.data.datasets[item.datasetIndex].backgroundColor}));

function exportButtons(title, canvas, content) {
  const saver = (format, addressOf) => button(format, () => save(`${title}.${format.toLowerCase()}`, addressOf()));
  return element('div.actions',
    saver('PNG', () => canvas.toDataURL()),
    saver('SVG', () => dataAddress('image/svg+xml', chartSvg(Chart.getChart(canvas), title))),
    saver('CSV', () => dataAddress('text/csv', csvText(chartRows(content)))));
}

// Chart.js cuts off a legend that takes more than its share of the chart, so the chart grows with its legend instead.
function legendRoom(plot, height) {
  return {
    afterLayout({legend}) {
      const wanted = `${Math.ceil(height + legend.height)}px`;
      if (plot.style.height !== wanted) plot.style.height = wanted;
    },
  };
}

// `overlay` draws on the finished chart. `more` is for Chart.js's options, and `plugin` for its hooks. `seriesTitle` heads
// the legend, which then adds to the chart's height. `rows` gives the data to export, if the datasets do not hold it.
function chartCard(about, content) {
  const {type, labels, datasets, scales, tooltip, overlay, more, seriesTitle, plugin = {}} = content;
  const canvas = element('canvas');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', about.title);
  const plot = element('div.plot', canvas);
  plot.style.height = `${about.height ?? 300}px`;
  const background = {
    beforeDraw: chart => withProperties(chart.ctx, {fillStyle: '#fff'}).fillRect(0, 0, chart.width, chart.height),
    afterDatasetsDraw(chart) {
      chart.ctx.save();
      overlay?.(chart);
      chart.ctx.restore();
    },
  };
  const legend = {display: datasets.some(set => set.label), labels: {generateLabels: legendItems}};
  if (seriesTitle) Object.assign(legend, {maxHeight: 2000, title: {display: true, text: seriesTitle, color: ink, padding: {top: 8}}});
  const options = {scales, plugins: {legend, tooltip: {displayColors: false, filter: (_, at) => at < 3, callbacks: tooltip}}, ...more};
  const plugins = [background, plugin, seriesTitle ? legendRoom(plot, about.height) : {}];
  // The chart is created later, once the canvas has its position and size.
  queueMicrotask(() => new Chart(canvas, {type, data: {labels, datasets}, options, plugins}));
  return card({...about, action: exportButtons(about.title, canvas, content)}, plot);
}

function axis(title, more = {}) {
  const ticks = {maxRotation: 0, maxTicksLimit: 9, callback: value => figure(value, 6), ...more.ticks};
  return {type: 'linear', title: {display: true, text: title, color: ink}, ...more, ticks};
}

const fixedTicks = values => scale => { scale.ticks = values.map(value => ({value})); };
const namesAxis = more => ({
  type: 'category', grid: {display: false},
  ticks: {color: ink, autoSkip: false, callback(index) { return clipped(this.getLabelForValue(index)); }}, ...more,
});

function logAxis(title, low, high) {
  const [first, last] = [Math.floor(Math.log10(low)) - 1, Math.ceil(Math.log10(high)) + 1];
  const stride = Math.ceil((last - first) / 12);
  const steps = high / low > 150 ? [1] : [1, 2, 5];
  const all = [];
  for (let power = first; power < last + stride; power += stride) all.push(...steps.map(step => Number(`${step}e${power}`)));
  const [min, max] = [maxOf(all.filter(tick => tick < low)), minOf(all.filter(tick => tick > high))];
  return axis(title, {type: 'logarithmic', min, max, afterBuildTicks: fixedTicks(all.filter(tick => tick >= min && tick <= max))});
}

// Makes an axis for these values of a field, in a convenient multiple of its unit. It is logarithmic if they span decades.
function fieldAxis(field, values) {
  const [low, high] = [minOf(values), maxOf(values)];
  const spansDecades = low > 0 && high / low > 30 && !unitOf(field).startsWith('dB');
  const {name, size} = multipleFor(unitOf(field), spansDecades ? Math.sqrt(low * high) : high / 2);
  const title = titled(nameOf(field), name);
  const ticks = size === 1 && values.every(Number.isInteger) ? {precision: 0} : {};
  const scale = spansDecades ? logAxis(title, low / size, high / size)
                             : axis(title, {grace: '6%', beginAtZero: low >= 0 && low < high / 3, ticks});
  return {scale, place: value => value / size};
}

// Horizontal bars, with one row per name. Each part is {label, values, colour}; `totals` are written at the rows' ends.
function barCard(about, {names, parts, axisTitle, totals, describe, max}) {
  const datasets = parts.map(({label, values, colour}, index) =>
    ({label, data: values, backgroundColor: colour ?? colourOf(index), maxBarThickness: 26, pointStyle: 'rect'}));
  return chartCard({height: 30 * names.length + (parts.length > 1 ? 110 : 70) + (parts.length > 5 ? 24 : 0), ...about}, {
    type: 'bar', labels: names, datasets,
    scales: {x: axis(axisTitle, {stacked: true, max}), y: namesAxis({stacked: true})},
    tooltip: {label: item => present([item.dataset.label, describe(item.raw, item.dataIndex)]).join(': ')},
    more: {indexAxis: 'y', layout: {padding: {right: 8 + 7 * maxOf(totals.map(text => text.length))}}},
    overlay(chart) {
      totals.forEach((text, row) => {
        const end = sum(parts.map(({values}, part) => chart.isDatasetVisible(part) ? Math.max(values[row] ?? 0, 0) : 0));
        write(chart, text, chart.scales.x.getPixelForValue(end) + 6, chart.scales.y.getPixelForValue(row));
      });
    },
  });
}

// One bar for each [name, amount].
function amountsCard(about, {name, unit, amounts}) {
  const multiple = multipleFor(unit, maxOf(amounts.map(([, amount]) => amount)));
  const totals = amounts.map(([, amount]) => quantity(amount, unit));
  return barCard(about, {
    names: amounts.map(([label]) => label), parts: [{values: amounts.map(([, amount]) => amount / multiple.size)}],
    axisTitle: titled(name, multiple.name), totals, describe: (_, row) => totals[row],
  });
}

// Shows each row's parts as percentages, because totals can differ a thousandfold. A row is [name, {part: amount}].
function sharesCard(about, {name, unit, rows}) {
  const totals = rows.map(([, amounts]) => sum(Object.values(amounts)));
  const parts = distinct(rows.flatMap(([, amounts]) => Object.keys(amounts))).filter(part => rows.some(([, amounts]) => amounts[part] > 0));
  return parts.length > 0 && barCard(about, {
    names: rows.map(([label]) => label),
    parts: parts.map(label => ({label, values: rows.map(([, amounts], row) => 100 * (amounts[label] ?? 0) / (totals[row] || 1))})),
    axisTitle: `Share of ${name} (%)`, max: 100, totals: totals.map(total => quantity(total, unit)),
    describe: (share, row) => `${quantity(share / 100 * totals[row], unit)}, ${figure(share)}%`,
  });
}

// Writes the `name` of each point beside it, where there is free space.
function namePoints(chart) {
  const shown = chart.data.datasets.flatMap((set, index) =>
    chart.isDatasetVisible(index) ? chart.getDatasetMeta(index).data.map(({x, y}, at) => ({x, y, name: set.data[at].name})) : []);
  const named = shown.filter(point => point.name).sort((one, other) => one.y - other.y);
  const taken = (shown.length <= 200 ? shown : named).map(({x, y}) => ({left: x - 5, right: x + 5, y}));
  const {left, right, top, bottom} = chart.chartArea;
  chart.ctx.font = `12px ${Chart.defaults.font.family}`;
  for (const point of named) {
    const {x, y, name} = point;
    const width = chart.ctx.measureText(clipped(name)).width;
    // The names of close points are stacked in the points' own order, and tied to them.
    const isCrowded = named.some(other => other !== point && Math.hypot(other.x - x, other.y - y) < 20);
    const gap = isCrowded ? 18 : 9;
    const place = (isCrowded ? [-24, -11, 0, 12, 25] : [-11, 12, 0, -24, 25])
      .flatMap(rise => [x + gap, x - gap - width].map(start => ({left: start, right: start + width, y: y + rise})))
      .find(box => box.left > left && box.right < right && box.y > top && box.y < bottom - 6 &&
                   !taken.some(other => box.left < other.right && other.left < box.right && Math.abs(box.y - other.y) < 11));
    if (!place) continue;
    taken.push(place);
    if (isCrowded) rule(chart, [x, y], [place.left > x ? place.left - 2 : place.right + 2, place.y], faint);
    write(chart, clipped(name), place.left, place.y);
  }
}

// Draws each point's `spread` above and below it.
function drawIntervals(chart) {
  const {top, bottom} = chart.chartArea;
  chart.data.datasets.forEach((set, index) => chart.isDatasetVisible(index) && set.data.forEach(({y, spread}, at) => {
    if (!(spread > 0)) return;
    const {x} = chart.getDatasetMeta(index).data[at];
    const ends = [y - spread, y + spread].map(end =>
      Math.min(bottom, Math.max(top, chart.scales.y.getPixelForValue(Math.max(end, chart.scales.y.min)))));
    rule(chart, [x, ends[0]], [x, ends[1]], set.borderColor);
    for (const end of ends.filter(each => each > top && each < bottom)) rule(chart, [x - 3, end], [x + 3, end], set.borderColor);
  }));
}

// With `segment`, Chart.js draws a line by calls that svgRecorder can follow.
const series = (label, colour, data, more) =>
  ({label, data, borderColor: colour, backgroundColor: colour, borderWidth: 2, pointRadius: 3.5, clip: 8, segment: {}, ...more});

function numberedSeries(label, index, data, more) {
  const {colour, ...style} = seriesStyle(index);
  return series(label, colour, data, {...style, ...more});
}

// Each point is {x, y}, and may have a `name`, a `spread` and the lines of its `tip`.
function scatterCard(about, {datasets, x, y, overlay, seriesTitle}) {
  return chartCard(about, {
    type: 'scatter', datasets, seriesTitle, scales: {x, y},
    tooltip: {label: item => item.raw.tip?.() ?? `${figure(item.raw.x)}, ${figure(item.raw.y)}`},
    more: {layout: {padding: {top: 6, right: 8}}},
    overlay(chart) {
      drawIntervals(chart);
      namePoints(chart);
      overlay?.(chart);
    },
  });
}
